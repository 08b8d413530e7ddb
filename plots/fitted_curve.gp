# A model of one input. data has the rows (x, y, bad), and data2 the curve (x, y, low, high).
#
#   from, to     the span of the curve
#   band, rows   1 to shade from low to high; 1 to draw the rows
#   bad          the number of bad rows, which are marked, at the edge if they lie beyond it
#   logx, logy   1 for a logarithmic axis
#   days         optional: x is seconds since 1970, and spans this many days

load 'style.gp'

stats data using (where('bad', '0', 'y')) nooutput
if (exists('days')) { set xtics time format (days < 10 ? '%Y-%m-%d %H:%M' : '%Y-%m-%d') rotate by 30 right }
if (logx) { set logscale x; set format x '%g' }
if (logy) { set logscale y; set format y '%g' }
set autoscale xfix
if (!logx && !logy) { set offsets graph 0.02, graph 0.02 }
reach = logy ? 0 : 0.15 * (STATS_max - STATS_min)

plot for [once = 1:int(band)] data2 using 'x':'low':'high' with filledcurves \
        fill solid 0.3 noborder lc rgb sky title '95% band', \
    for [once = 1:int(rows)] data using 'x':(where('bad', '0', 'y')) with points lt 4 ps 0.7 * mark title 'data', \
    for [once = 1:(bad > 0)] data \
        using (within(column('x'), from, to)):(within(where('bad', '1', 'y'), STATS_min - reach, STATS_max + reach)) \
        with points lt 2 pt 2 ps 1.3 * mark title 'bad row, not fitted', \
    data2 using 'x':'y' with lines lt 1 title 'model'
