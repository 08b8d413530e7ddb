# Test error against lambda for each seed, on the axes of series_axes.gp. data has the columns x and
# y1, y2 ..., of which the last is the median. data2 has the best lambda and mse of the seeds that
# improve.
#
#   count      the columns y
#   improves   a 1 or a 0 for each seed

load 'page.gp'
key_lines = key_rows(4, 14)
load 'style.gp'

across = 1
down = 1
left_room = 12
title_room = exists('title') ? 1.8 : 0
load 'panels.gp'
load 'series_axes.gp'

seeds = int(count) - 1
plot for [i = 1:seeds] data using (along(column('x'))):'y'.i with lines \
        lc rgb (improves[i:i] eq '1' ? sky : orange) dt solid lw 0.7 notitle, \
    keyentry with lines lc rgb sky dt solid lw 1 title 'seed improves', \
    keyentry with lines lc rgb orange dt solid lw 1 title 'does not', \
    data using (along(column('x'))):'y'.(seeds + 1) with lines lc rgb black dt solid lw 2 title 'median', \
    data2 using (along(column('lambda'))):'mse' with points lt 1 ps 0.7 * mark title 'best λ'
unset multiplot
