# Test error against lambda for every seed, with those that improve picked out: the whole grid, and
# its first steps. data2 has a row per seed.

shape = 0.42
column_shape = 0.72
xlabel = 'λ'
ylabel = 'test MSE'
load 'style.gp'

improving = ''
others = ''
stats data2 using (column('improves') == 1 ? (improving = improving.' '.strcol('seed')) \
    : (others = others.' '.strcol('seed')), 0) nooutput

stats data using 'lambda':'mse' nooutput

across = 2
down = 1
key_lines = key_rows(1 + words(improving), 10)
side_gap = 8
load 'panels.gp'
eval log_axis('y', STATS_min_y, STATS_max_y, 7)
do for [zoom in '1 15'] {
    set xrange [0:STATS_max_x / real(zoom)]
    set xtics STATS_max_x / real(zoom) / 2
    plot for [i = 1:words(others)] data using 'lambda':(where('seed', word(others, i), 'mse')) \
            with lines lc rgb pale dt solid lw 1 title (i == 1 ? 'other seeds' : ''), \
        for [i = 1:words(improving)] data using 'lambda':(where('seed', word(improving, i), 'mse')) \
            with linespoints lt i pointnumber (zoom eq '1' ? 6 : 0) title 'seed '.word(improving, i)
    unset key
    unset ylabel
}
unset multiplot
