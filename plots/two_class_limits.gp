# The chosen models' errors on fresh rows beside the least possible, from a study's selection.csv.

shape = 0.4
column_shape = 0.72
load 'style.gp'

best(model, name) = strcol('rule') eq 'best' ? where('model', model, name) : NaN

set xlabel 'spread'

set autoscale xfix
set offsets 0.03, 0.03, 0, 0
set yrange [0:*]
across = 2
down = 1
key_lines = key_rows(3, 13)
load 'panels.gp'
do for [i = 1:2] {
    name = word('error_rate mse', i)
    set ylabel (i == 1 ? 'error rate' : 'MSE').' on fresh rows'
    plot data using 'spread':(best('rbf', 'least_'.name)) with lines lc rgb grey dt solid title 'least possible', \
        data using 'spread':(best('rbf', 'fresh_'.name)):xtic(strcol('spread')) with points lt 1 title 'RBF network', \
        data using 'spread':(best('perceptron', 'fresh_'.name)) with points lt 2 pt 4 ps 1.6 * mark title 'perceptron'
    unset key
}
unset multiplot
