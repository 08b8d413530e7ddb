# The page: its width in inches, and the size of its type. style.gp loads this file; a script that
# works out its own shape loads it first.

if (!exists('width')) { width = exists('usual_width') ? usual_width : 6.0 }
width = real(width)
# A journal's column gets smaller type, and panels in fewer columns.
narrow = width < 4.2
points = narrow ? 6.5 : 8.0
# The room for a letter and for a line, in inches.
letter = 0.0088 * points
line = 0.019 * points

larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b
# The position of a word in a list, from 1; or 0.
place_in(list, name) = sum [i = 1:words(list)] (word(list, i) eq name ? i : 0)
# The rows of a key with this many entries, of up to so many letters, across the whole figure.
key_rows(entries, letters) = ceil(entries / larger(1.0, real(floor(width / letter / (0.9 * letters + 6)))))
