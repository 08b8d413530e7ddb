# Starts a figure of `down` x `across` panels. The room around them is counted in letters and lines,
# so that it holds at any width.
#
#   left_room, side_gap, right_room   optional: in letters
#   low_room, row_gap, title_room     optional: in lines
#   key_lines                         optional: the rows of a key above all panels

room(name, usual) = exists(name) ? value(name) : usual
set key at screen 0.5, 1 - 0.2 * line / height center top vertical maxrows larger(room('key_lines', 0), 1) width -1
set multiplot layout down, across margins room('left_room', 10) * letter / width, \
    1 - room('right_room', 3) * letter / width, room('low_room', 3.6) * line / height, \
    1 - (0.7 + 1.05 * room('key_lines', 0) + room('title_room', 0)) * line / height \
    spacing room('side_gap', 10) * letter / width, room('row_gap', 3.6) * line / height
