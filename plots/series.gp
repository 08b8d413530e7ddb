# The columns y1, y2 ... against the column x, on the axes of series_axes.gp.
#
#   count              how many there are
#   nameN, levelN      what to call column yN; 1 if it does not depend on x
#   joined             optional: 0 for points without lines

load 'page.gp'
count = int(count)
longest = 0
do for [i = 1:count] { longest = larger(longest, strlen(value('name'.i))) }
# More lines than this cannot be told apart.
key_lines = count > 24 || count == 1 ? 0 : key_rows(count, longest)
shape = (narrow ? 0.62 : 0.5) + (key_lines + 1) * line / width
load 'style.gp'

across = 1
down = 1
left_room = 12
title_room = exists('title') ? 1.8 : 0
load 'panels.gp'
if (key_lines == 0) { unset key }
load 'series_axes.gp'
is_joined = !exists('joined') || joined
if (!is_joined && !logx && right - left < 8) { set xtics 1 }

# The colours repeat after eight lines, and the points do not.
point_of(i) = i <= 8 ? int(word('7 5 9 6 13 4 11 2', i)) : 1 + (3 * i + i / 8) % 13
if (is_joined) {
    plot for [i = 1:count] data using (along(column('x'))):'y'.i with linespoints lt i lw 1.2 \
        pt (value('level'.i) ? -1 : point_of(i)) pointnumber 13 title value('name'.i)
} else {
    # Side by side, so that equal values do not hide each other.
    aside(i) = logx ? 0 : 0.6 * (i - (count + 1) / 2.0) / count
    plot for [i = 1:count] data using (along(column('x')) + aside(i)):'y'.i with points lt i \
        pt point_of(i) title value('name'.i)
}
unset multiplot
