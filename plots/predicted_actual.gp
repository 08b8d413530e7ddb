# The column predicted against the column actual, with both axes from `low` to `high`.
#
#   logxy   1 for logarithmic axes
#   bad     the number of rows with a 1 in the column bad, which are marked

usual_width = 4.4
shape = 0.95
load 'style.gp'

set key inside top left
set size ratio 1
if (logxy) { set logscale xy; set format '%g' }
set xrange [low:high]
set yrange [low:high]

plot x with lines lt 8 notitle, \
    data using 'actual':(where('bad', '0', 'predicted')) with points lt 1 ps 0.6 * mark notitle, \
    for [once = 1:(bad > 0)] data \
        using (within(column('actual'), low, high)):(within(where('bad', '1', 'predicted'), low, high)) \
        with points lt 2 pt 2 ps 1.3 * mark title 'bad row, not fitted'
