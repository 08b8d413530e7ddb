# The median test error of each method as the noise, the number of centres and the width change.

shape = 0.55
column_shape = 1
ylabel = 'median test MSE / noise variance'
load 'style.gp'

# Each panel has one run of this list: the methods that have its setting.
methods = 'automatic exact regularized fixed_centers sweep fixed_centers_loo forward'
names = '"automatic fit" "1 exact" "2 regularized" "3 k-means, λ = 0" "4 k-means, oracle λ"' \
    .' "3 with leave-one-out" "forward selection"'
array first_method[3] = [1, 4, 2]
settings = 'noise centers sigma'
axis_names = '"noise level" "centres" "width σ"'

# Exact interpolation can be far off the scale of the others.
stats data using 'median_over_noise_variance' name 'MSE' nooutput
top = smaller(MSE_max, 100 * MSE_min)

across = 3
down = 1
key_lines = key_rows(words(methods), 20)
side_gap = 2.5
left_room = 9
load 'panels.gp'
do for [panel = 1:3] {
    set xlabel word(axis_names, panel)
    unset logscale
    stats [*:*][*:*] data using (where('varied', word(settings, panel), 'value')) nooutput
    eval log_axis('x', STATS_min, STATS_max, 3.5)
    eval log_axis('y', MSE_min, top, 7)
    plot for [i = first_method[panel]:words(methods)] data \
        using (where('varied', word(settings, panel), 'value')): \
        (where('method', word(methods, i), 'median_over_noise_variance')) \
        with linespoints lt i title word(names, i)
    unset key
    unset ylabel
    bare_y = 1
}
unset multiplot
