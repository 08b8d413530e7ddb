# The time and the error of each method against the number of points, from scaling_bench.

load 'page.gp'
across = narrow ? 1 : 2
down = narrow ? 2 : 1
key_lines = key_rows(4, 31)
shape = 0.45
column_shape = 1.3
xlabel = 'points'
load 'style.gp'

methods = ''
stats data using (methods = strstrt(methods, '"'.strcol('method').'"') ? methods : methods.' "'.strcol('method').'"', \
    column('points')):'seconds' name 'TIME' nooutput
stats data using 'test_rmse' name 'ERROR' nooutput

left_room = 12
side_gap = 13
load 'panels.gp'
eval log_axis('x', TIME_min_x, TIME_max_x, 4)
set ylabel 'seconds'
eval log_axis('y', TIME_min_y, TIME_max_y, 6)
plot for [i = 1:words(methods)] data using 'points':(where('method', word(methods, i), 'seconds')):'least':'greatest' \
    with yerrorlines lt i title word(methods, i)
unset key
set ylabel 'test RMSE'
eval log_axis('y', ERROR_min, ERROR_max, 6)
plot for [i = 1:words(methods)] data using 'points':(where('method', word(methods, i), 'test_rmse')) with linespoints lt i
unset multiplot
