# The solvers down the side, with a panel for each size and grid of lambdas in a file of
# solvers_bench, and a mark for each problem. A hollow mark is an answer that is not accurate.
#
#   show   'time' for the median over that of the fastest accurate solver, with the span of the
#          repetitions; or 'error'

load 'page.gp'
set encoding utf8
set datafile separator comma
set datafile columnheaders
load 'solvers.gp'

panel_of(unused) = sprintf('%s × %s, %s', strcol('rows'), strcol('columns'), \
    column('lambdas') == 1 ? 'λ = '.strcol('grid') : strcol('lambdas').' λ')
with_new(list, name) = strstrt(list, '"'.name.'"') ? list : list.' "'.name.'"'
panels = ''
problems = ''
stats data using (panels = with_new(panels, panel_of(0)), problems = with_new(problems, strcol('problem')), 0) nooutput
count = words(panels)
kinds = words(problems)
across = smaller(count, narrow ? 2 : count <= 6 ? 3 : 4)
down = (count + across - 1) / across
key_lines = key_rows(kinds + 1, 14)
shape = (down * (0.95 * words(solvers) + 3) + key_lines + 2.5) * line / width
load 'style.gp'

is_accurate(unused) = strcol('accurate') ne '0'
slot(unused) = (place_in(panels, panel_of(0)) - 1) * kinds + place_in(problems, strcol('problem'))
array fastest[count * kinds]
do for [i = 1:count * kinds] { fastest[i] = 1e300 }
stats data using (at = slot(0), fastest[at] = smaller(fastest[at], is_accurate(0) ? column('seconds') : 1e300)) nooutput

# A solver that broke down stands at the right edge.
error_of(unused) = strcol('error') eq '' ? 10 : within(column('error'), 1e-17, 10)
x_of(name) = show eq 'error' ? error_of(0) : column(name) / smaller(fastest[slot(0)], 1e3 * column('seconds'))
y_of(kind) = panel_of(0) eq word(panels, panel) && strcol('problem') eq word(problems, kind) \
        ? place_in(solvers, strcol('solver')) + 0.66 * (kind - (kinds + 1) / 2.0) / kinds : NaN
stats data using (x_of('least')):(x_of('greatest')) nooutput

left_room = 14
side_gap = 2.5
right_room = 2
row_gap = 3.2
title_room = 1.5
load 'panels.gp'
tics = (width / letter - left_room) / across / 6
if (show eq 'error') { eval log_axis('x', 1e-17, 10, tics) }
if (show eq 'time') {
    eval log_axis('x', smaller(STATS_min_x, 0.7), larger(STATS_max_y, 3), tics)
    set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb grey
}
set yrange [words(solvers) + 0.6:0.4]
set label 1 (show eq 'time' ? 'time over that of the fastest accurate solver' : 'relative error of the fitted values') \
    at screen 0.55, 0.9 * line / height center
set errorbars 0
solid_point(kind) = int(word('7 5 9 13 11', 1 + (kind - 1) % 5))
do for [panel = 1:count] {
    set title word(panels, panel) offset 0, -0.8
    set ytics scale 0 ()
    do for [i = 1:words(solvers)] {
        set ytics add ((panel - 1) % across == 0 ? solver_name(word(solvers, i)) : '' i)
    }
    plot for [kind = 1:kinds] data using (x_of('seconds')):(y_of(kind)):(x_of('least')):(x_of('greatest')) \
            with xerrorbars lt kind dt solid lw 0.6 pt -1 notitle, \
        for [kind = 1:kinds] data using (x_of('seconds')):(y_of(kind)):(solid_point(kind) - 1 + is_accurate(0)) \
            with points lt kind lw 0.7 pt variable ps 0.9 * mark notitle, \
        for [kind = 1:kinds] keyentry with points lt kind pt solid_point(kind) title word(problems, kind), \
        keyentry with points lc rgb black pt 6 ps mark title 'not accurate'
    unset key
    unset label 1
}
unset multiplot
