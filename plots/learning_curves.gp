# Training and test MSE by epoch, with a panel for each case of a study's mean_curves.csv: the mean
# over the runs in a band of one standard deviation or, with its curves.csv as data2, every run.
#
#   panels   how many to draw
#   parts    optional: 'train' leaves the test rows out
#   logx     optional: if set, the epochs are on a logarithmic scale

if (!exists('parts')) { parts = 'train test' }
panels = int(panels)
load 'page.gp'
across = smaller(panels, panels == 4 || (narrow && panels != 9) ? 2 : 3)
down = (panels + across - 1) / across
if (down > 1) { shape = (2.6 + 10.5 * down) * line / width }
load 'style.gp'

at(name) = column('panel') == panel ? column(name) : NaN
shown(name) = column('panel') <= panels ? column(name) : NaN
called(i) = word('training test', i).' rows'

# All panels share one scale, which reaches the highest line.
stats (exists('data2') ? data2 : data) using (shown(exists('data2') ? 'train_mse' : 'train_mean')):\
    (shown(exists('data2') ? 'test_mse' : 'test_mean')) name 'ALL' nooutput
top = 1.05 * (ALL_max_x > ALL_max_y ? ALL_max_x : ALL_max_y) + 1e-300

array label_of[panels]
array epochs_of[panels]
array first_row[panels]
array last_row[panels]
do for [panel = 1:panels] {
    stats data using (label_of[panel] = column('panel') == panel ? strcol('label') : label_of[panel], at('epoch')) nooutput
    epochs_of[panel] = int(STATS_max)
    if (exists('data2')) {
        stats data2 using (column('panel') == panel ? $0 : NaN) nooutput
        first_row[panel] = int(STATS_min)
        last_row[panel] = int(STATS_max)
    }
}

set yrange [0:top]
if (exists('logx')) { set logscale x }
key_lines = 1
title_room = 1.6
side_gap = 4
load 'panels.gp'
do for [panel = 1:panels] {
    epochs = epochs_of[panel]
    set title label_of[panel] offset 0, -0.7
    set xrange [(exists('logx') ? 1 : 0):epochs]
    if ((across == 3 || narrow) && epochs >= 4 && !exists('logx')) { set xtics epochs / 2 }
    set xlabel (panel > panels - across ? 'epoch' : '')
    set ylabel ((panel - 1) % across == 0 ? 'MSE' : '')
    set format y ((panel - 1) % across == 0 ? '%g' : '')
    if (exists('data2')) {
        plot for [i = words(parts):1:-1] for [row = first_row[panel]:last_row[panel]:epochs] data2 \
                every ::row::row + epochs - 1 using 'epoch':(column(word(parts, i).'_mse')) \
                with lines lc rgb (i == 1 ? blue : orange) dt solid lw 0.6 notitle, \
            for [i = 1:words(parts)] NaN with lines lc rgb (i == 1 ? blue : orange) dt solid lw 1.5 title called(i)
    } else {
        mean(i) = at(word(parts, i).'_mean')
        sd(i) = strcol(word(parts, i).'_sd') eq '' ? 0 : at(word(parts, i).'_sd')
        plot for [i = words(parts):1:-1] data using 'epoch':(mean(i) - sd(i)):(mean(i) + sd(i)) \
                with filledcurves lt i fill transparent solid (i == 1 ? 0.4 : 0.15) noborder notitle, \
            for [i = 1:words(parts)] data using 'epoch':(mean(i)) with lines lt i title called(i)
    }
    unset key
}
unset multiplot
