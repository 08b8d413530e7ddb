# Time against the column `across`, with a mark for each tool. `panels` has a quoted list of jobs for
# each of four panels, and `titles` their quoted titles.

shape = 0.83
column_shape = 1.15
load 'style.gp'

tools = '"rbfn" "scikit-learn" "SciPy" "dlib" "ALGLIB" "scikit-learn (minibatch)" "scikit-learn (elkan)"'
in_panel(p) = strstrt(' '.word(panels, p).' ', ' '.strcol('job').' ') && strcol('status') eq 'ok'
pick(p, t, name) = in_panel(p) && strcol('tool') eq word(tools, t) ? column(name) : NaN
array present[4]
array step[4]
do for [p = 1:4] {
    list = ''
    do for [t = 1:words(tools)] {
        stats data using (pick(p, t, 'seconds') > 0 ? 1 : 0) nooutput
        if (STATS_max > 0) { list = list.' '.t }
    }
    present[p] = list
    # At most five tics fit under a panel.
    stats data using (in_panel(p) ? column(across) : 0) nooutput
    decade = 10.0**floor(log10(STATS_max / 2))
    step[p] = decade * (STATS_max > 8 * decade ? 5 : 2)
}

columns_shown = across
across = 2
down = 2
key_lines = key_rows(words(tools), 19)
title_room = 1.6
left_room = 11
row_gap = 5.4
load 'panels.gp'
across = columns_shown
set logscale y

do for [p = 1:4] {
    set title word(titles, p) offset 0, -0.6
    set ylabel (p % 2 ? 'seconds' : '')
    if (across eq 'rows') {
        set logscale x
        set xtics autofreq format '%.0s%c'
    } else {
        set xrange [0:*]
        set offsets 0, graph 0.1, 0, 0
        set xtics step[p] * (narrow ? 2 : 1)
    }
    plot for [t in present[p]] data using (pick(p, t + 0, across)):(pick(p, t + 0, 'seconds')) \
             with linespoints lt t + 0 notitle, \
         for [t = 1:words(tools)] keyentry with linespoints lt t title word(tools, t)
    unset key
}
unset multiplot
