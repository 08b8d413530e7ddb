# Time against the number of rows, with a line for each tool, in four families of jobs.

shape = 0.75
column_shape = 1.15
xlabel = 'rows'
load 'style.gp'

panels = '"exact_500 exact_2000 exact_8000" "kmeans_100 kmeans_10000 kmeans_200000"' \
    .' "lambda_10000 lambda_50000" "large_2d_20000 large_2d_100000 large_2d_1000000"'
titles = '"Gaussian on all rows" "k-means centres" "61 lambdas" "Thin-plate, many points"'
tools = '"rbfn" "scikit-learn" "SciPy" "dlib" "ALGLIB" "scikit-learn (minibatch)" "SciPy (neighbors)"' \
    .' "dlib (krr)"'
pick(p, t, name) = strstrt(' '.word(panels, p).' ', ' '.strcol('job').' ') && strcol('status') eq 'ok' \
    && strcol('tool') eq word(tools, t) ? column(name) : NaN
array present[4]
do for [p = 1:4] {
    present[p] = ''
    do for [t = 1:words(tools)] {
        stats data using (pick(p, t, 'seconds') > 0 ? 1 : 0) nooutput
        if (STATS_max > 0) { present[p] = present[p].' '.t }
    }
}

across = 2
down = 2
key_lines = key_rows(words(tools), 19)
title_room = 1.6
left_room = 11
row_gap = 5.4
load 'panels.gp'
set logscale xy
set xtics autofreq format '%.0s%c'
do for [p = 1:4] {
    set title word(titles, p) offset 0, -0.6
    set ylabel (p % 2 ? 'seconds' : '')
    plot for [t in present[p]] data using (pick(p, t + 0, 'rows')):(pick(p, t + 0, 'seconds')) \
             with linespoints lt t + 0 notitle, \
         for [t = 1:words(tools)] keyentry with linespoints lt t title word(tools, t)
    unset key
}
unset multiplot
