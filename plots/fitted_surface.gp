# A model of two inputs, as a map. data has the rows (x, y, z, bad), and data2 a square grid of x, y, z.
#
#   left, right, bottom, top   the span of the grid
#   zlabel                     what the colours show
#   aspect                     the map's height over its width, or 0 to fill the figure
#   logx, logy, logz           1 for a logarithmic axis
#   rows                       1 to colour the rows by their z
#   bad                        the number of bad rows, which are marked

usual_width = 5.4
shape = 0.78
load 'style.gp'

unset grid
set border 15 front
set cblabel zlabel
# gnuplot leaves too little room on the left of a narrow map.
if (narrow) { set lmargin at screen 0.2; set rmargin at screen 0.76 }
if (aspect > 0) { set size ratio aspect }
if (logz) { set logscale cb; set format cb '%g' }
# An image needs even steps, so a logarithmic axis is drawn as its exponents.
along(value, logarithmic) = logarithmic ? log10(value) : value
if (logx) { set xlabel 'log₁₀ '.xlabel }
if (logy) { set ylabel 'log₁₀ '.ylabel }
set xrange [along(left, logx):along(right, logx)]
set yrange [along(bottom, logy):along(top, logy)]
at_x(unused) = along(within(column('x'), left, right), logx)
at_y(value) = along(within(value, bottom, top), logy)

plot data2 using (at_x(0)):(at_y(column('y'))):'z' with image notitle, \
    data using (at_x(0)):(at_y(rows ? where('bad', '0', 'y') : NaN)):(rows ? where('bad', '0', 'z') : NaN) \
        with points pt 7 ps 0.6 * mark lc palette notitle, \
    data using (at_x(0)):(at_y(where('bad', '0', 'y'))) with points pt 6 ps 0.6 * mark lw 0.4 lc rgb grey notitle, \
    for [once = 1:(bad > 0)] data using (at_x(0)):(at_y(where('bad', '1', 'y'))) \
        with points lt 2 pt 2 ps 1.3 * mark title 'bad row, not fitted'
