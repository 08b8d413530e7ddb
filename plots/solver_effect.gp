# For each seed and solver, whether regularization beats that solver's answer at lambda = 0.

shape = 0.5
column_shape = 0.85
xlabel = 'seed'
load 'style.gp'
set tmargin 2
set key at screen 0.5, 1 center top vertical maxrows 1 width -2

load 'solvers.gp'

marked(outcome) = strcol('outcome') eq outcome ? place_in(solvers, strcol('solver')) : NaN

set yrange [words(solvers) + 0.6:-0.6]
set ytics ('rank' 0)
set for [i = 1:words(solvers)] ytics add (solver_name(word(solvers, i)) i)
set xtics narrow ? 2 : 1

set offsets 0.6, 0.6, 0, 0
set autoscale xfix
set border 0
set tics scale 0
unset grid

plot data using 'seed':(marked('improves')) with points lt 1 pt 5 ps 1.5 * mark title 'improves', \
    data using 'seed':(marked('does_not_improve')) with points lc rgb pale pt 7 ps 0.6 * mark \
        title 'does not', \
    data using 'seed':(marked('breaks_down')) with points lt 2 pt 2 ps 1.2 * mark \
        title 'breaks down', \
    data using 'seed':(strcol('solver') eq 'extended' ? 0 : NaN):(strcol('rank')) with labels \
        rotate by (narrow ? 90 : 0) notitle
