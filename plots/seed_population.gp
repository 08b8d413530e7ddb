# How many seeds in a block of 20 improve on the study's grid. data2 gives the count of the first.

shape = 0.34
column_shape = 0.68
xlabel = "seeds of 20 that improve on the study's grid"
ylabel = '% of blocks'
load 'style.gp'

stats data2 using (strcol('rule') eq 'study_oracle' && column('seeds') == 20 \
    ? (study = column('improved')) : 0) nooutput

set xrange [-0.6:20.6]
set yrange [0:*]

set boxwidth 0.8
set grid noxtics

plot data using 'improved':'percent' with boxes lc rgb sky fs solid 0.5 title 'blocks of 20 seeds', \
    data using 'improved':(column('improved') == study ? column('percent') : NaN):(0.8) with boxes \
        lc rgb red dt solid fs solid title 'the count of seeds 1 to 20'
