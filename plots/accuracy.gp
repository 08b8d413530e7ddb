# The test RMSE of each split of each data set, as a share of the published mean (data), with the
# sets' names in order (data2).

shape = 0.42
column_shape = 0.72
xlabel = 'data set'
ylabel = 'test RMSE / published mean'
load 'style.gp'

set yrange [0:*]
set grid noxtics
names = ''
stats [*:*][*:*] data2 using (names = names.' '.strcol('dataset'), 0) nooutput
set xrange [-0.6:words(names) - 0.4]
place(name) = sum [i = 1:words(names)] (word(names, i) eq name ? i - 1 : 0)

plot 1 lt 2 title 'Monte Carlo dropout network', \
     data using (place(strcol('dataset')) + 0.1 * sin(2.4 * column('split'))):'of_published' \
         with points lt 1 pt 6 title 'rbfn, one split', \
     data2 using (column(0)):(column('rmse') / column('published')):(0.3):xtic(strcol('dataset')) \
         with xerrorbars lt 4 dt solid pt -1 lw 2 title 'mean'
