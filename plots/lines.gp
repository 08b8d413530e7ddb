# Column y against column x, with a line for each value of the column `by`.
#
#   logscale        optional: 'x', 'y' or 'xy'
#   joined          optional: 0 for points without lines
#   names           optional: what to call the series, in the order of their first rows
#   only, only_is   optional: keep the rows whose column `only` has the text `only_is`

shape = 0.42
column_shape = 0.72
load 'style.gp'

# In a plot, x is gnuplot's own variable.
across = x
kept(name) = !exists('only') || strcol(only) eq only_is ? column(name) : NaN
quoted(text) = ' "'.text.'"'
series = ''
stats data using (series = kept(y) != kept(y) || strstrt(series, quoted(strcol(by))) \
    ? series : series.quoted(strcol(by)), 0) nooutput

if (exists('logscale') && strstrt(logscale, 'x')) { set logscale x }
if (exists('logscale') && strstrt(logscale, 'y')) { set logscale y }

set style data linespoints
if (exists('joined') && !joined) { set style data points; set offsets graph 0.02, graph 0.02, 0, 0; set autoscale xfix }

plot for [i = 1:words(series)] data using (kept(across)):(where(by, word(series, i), y)) \
    lt i title word(exists('names') ? names : series, i)
