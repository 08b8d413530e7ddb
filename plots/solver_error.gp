# Error against time for one solve of the study's 41 x 16 problem.

height = 4.0
xlabel = 'microseconds'
ylabel = 'relative error of the fitted values'
load 'style.gp'
load 'solvers.gp'

problems = 'study study deficient'
grids = '0.025 0 0'
titles = '"full rank, λ = 0.025" "full rank, λ = 0" "rank deficient, λ = 0"'
off_the_chart = 1e9
error(panel, i) = column('rows') == 41 && strcol('problem') eq word(problems, panel) \
    && strcol('grid') eq word(grids, panel) && strcol('solver') eq word(solvers, i) \
    ? (strcol('error') ne '' ? column('error') : off_the_chart) : NaN

set multiplot layout 1, 3 margins 0.13, 0.98, 0.13, 0.76 spacing 0.03
set key at screen 0.53, 0.995 center top vertical maxrows 3 width 0
set logscale xy
set xrange [1.5:150]
set xtics (3, 10, 30, 100)
set yrange [1e-17:1e3]
set ytics 1e-16, 1e4
unset mytics
do for [panel = 1:3] {
    set title word(titles, panel) offset 0, -0.6
    plot for [i = 1:words(solvers)] data using (1e6 * column('seconds')):(error(panel, i)) \
        with points lt i ps 1.3 * mark title word(solvers, i)
    unset key
    unset ylabel
    set format y ''
}
unset multiplot
