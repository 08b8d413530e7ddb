# Time against size on the well-conditioned problem. data has the tall designs, and data2 the square.

height = 6.3
load 'style.gp'
load 'solvers.gp'

seconds(i, lambdas) = strcol('problem') eq 'well' && column('lambdas') == lambdas \
    ? where('solver', word(solvers, i), 'seconds') : NaN

set multiplot layout 2, 2 margins 0.12, 0.96, 0.08, 0.85 spacing 0.12, 0.14
set key at screen 0.52, 0.995 center top vertical maxrows 3 width 0
set logscale xy
unset mytics
do for [shape in 'tall square'] {
    do for [lambdas in '1 61'] {
        set title shape.', '.(lambdas eq '1' ? 'one λ' : '61 λ') offset 0, -0.6
        set ylabel (lambdas eq '1' ? 'seconds' : '')
        if (shape eq 'tall') {
            set xtics ("41\n×16" 16, "200\n×50" 50, "2000\n×200" 200, "20000\n×1000" 1000)
            set xrange [12:1600]
            set xlabel 'rows × columns' offset 0, -0.8
        } else {
            set xtics (64, 250, 1000, 4000)
            set xrange [50:5000]
            set xlabel 'rows = columns' offset 0, 0
        }
        plot for [i = 1:words(solvers)] (shape eq 'tall' ? data : data2) \
            using 'columns':(seconds(i, int(lambdas))) with linespoints lt i lw 0.9 \
            title word(solvers, i)
        unset key
    }
}
unset multiplot
