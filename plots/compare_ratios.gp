# For each job that has a peer, the fastest peer's time over rbfn's, by family. A ratio beyond the axis
# is at its end.

shape = 0.56
column_shape = 1
xlabel = "fastest peer's time / rbfn's time"
load 'style.gp'

families = ''
has_peer(unused) = strcol('ratio') ne ''
stats data using (families = !has_peer(0) || strstrt(families, strcol('family')) \
    ? families : families.' "'.strcol('family').'"', 0) nooutput

across = 1
down = 1
key_lines = key_rows(3, 14)
left_room = 24
load 'panels.gp'
set logscale x
set xrange [0.085:59]
set xtics ('≤ 0.1' 0.1, 0.5, 1, 2, 5, 10, '≥ 50' 50)
set yrange [words(families) + 0.5:0.5]
set ytics scale 0 ()
set for [i = 1:words(families)] ytics add (word(families, i) i)
set grid noytics
set for [i = 2:words(families):2] object i rectangle from graph 0, first i - 0.5 to graph 1, first i + 0.5 \
    behind fc rgb '#F3F3F3' fs solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb grey
set arrow from 2, graph 0 to 2, graph 1 nohead lc rgb grey dt (4, 4)

columns = 'ratio default_ratio python_ratio'
plot for [k = 1:3] data \
    using (strcol(word(columns, k)) eq '' ? NaN : within(column(word(columns, k)), 0.1, 50)): \
    (place_in(families, strcol('family')) + 0.26 * (k - 2)) with points lt k lw 0.8 pt int(word('7 4 8', k)) \
    title word('"the same work" "with its defaults" "from Python"', k)
unset multiplot
