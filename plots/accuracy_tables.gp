# For each table, each tool's test loss and time over CatBoost's. A loss beyond the axis is at its end.

shape = 0.52
column_shape = 1.3
load 'style.gp'
down = 1; across = 2; key_lines = narrow ? 2 : 1; left_room = 17; side_gap = 4
load 'panels.gp'

names = ''
stats data using (names = strcol('tool') eq 'rbfn' ? names.' '.strcol('table') : names, 0) nooutput
of(tool) = strcol('tool') eq tool ? place_in(names, strcol('table')) : NaN
loss(unused) = within(column('loss_ratio'), 0.5, 2)
spread(unused) = column('loss_ratio') < 2 ? loss(0) * column('standard_error') / column('loss') : 0
set yrange [words(names) + 0.7:0.3]
set logscale x
set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb grey

set xlabel "loss / CatBoost's"
set xrange [0.47:2.13]
set xtics (0.5, 0.7, 1, 1.4, '≥ 2' 2)
plot data using (loss(0)):(of('rbfn')):(spread(0)):ytic(strcol('tool') eq 'rbfn' ? strcol('table') : NaN) \
         with xerrorbars lt 1 title 'rbfn', \
     data using (loss(0)):(of('LightGBM')) with points lt 2 pt 4 title 'LightGBM', \
     data using (loss(0)):(of('random forest')) with points lt 3 pt 8 title 'random forest'

unset key
set xlabel "time / CatBoost's"
set xrange [0.005:5]
set xtics 10
set ytics 1 format ''
plot data using 'time_ratio':(of('rbfn')) with points lt 1, \
     data using 'time_ratio':(of('LightGBM')) with points lt 2 pt 4, \
     data using 'time_ratio':(of('random forest')) with points lt 3 pt 8
unset multiplot
