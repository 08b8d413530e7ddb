# The look that all figures share. A script starts with `load 'style.gp'`, and runs from any folder as
#
#   GNUPLOT_LIB=plots gnuplot -d -e "out='fit.svg'; data='fit.csv'; xlabel='x'" plots/SCRIPT.gp
#
# Parameters are gnuplot variables:
#
#   out                     the figure; .svg, .pdf or .png picks the format
#   data, data2, ...        CSV files with a header row; scripts take columns by name
#   title, xlabel, ylabel   optional plain text, drawn as it is
#   tic_format              optional; the command gives one with the digits to tell close values apart
#   width, height           optional, in inches at print size; the height follows the width
#
# Before it loads this file, a script may set its usual_width, and its height over its width as
# `shape` and, for a journal's column, `column_shape`. Any text is safe in double quotes,
# with its punctuation as octal codes. A path must not start with < or |, which gnuplot runs.

load 'page.gp'
if (!exists('height')) {
    height = width * (narrow && exists('column_shape') ? column_shape : exists('shape') ? shape : narrow ? 0.72 : 0.55)
}

set encoding utf8
format = out[strlen(out) - 2:*]
if (format eq 'pdf') {
    set terminal pdfcairo size width in, height in font sprintf('DejaVu Sans,%g', points) fontscale 0.75 \
        noenhanced linewidth 1.3 dashlength 1.4
    mark = 0.5
}
if (format eq 'svg') {
    set terminal svg size 120 * width, 120 * height dynamic font sprintf('DejaVu Sans,%g', 1.625 * points) \
        noenhanced background 'white' linewidth 1.2
    mark = 0.65
}
if (format eq 'png') {
    set terminal pngcairo size 200 * width, 200 * height font sprintf('DejaVu Sans,%g', points) fontscale 2.08 \
        noenhanced linewidth 2 dashlength 1.4
    mark = 1.6
}
mark = mark * points / 8
set output out

set datafile separator comma
set datafile columnheaders

if (exists('title')) { set title title }
if (exists('xlabel')) { set xlabel xlabel }
if (exists('ylabel')) { set ylabel ylabel }

# Okabe and Ito's palette, which colour-blind readers can tell apart.
blue = '#0072B2'
red = '#D55E00'
green = '#009E73'
black = '#000000'
orange = '#E69F00'
purple = '#CC79A7'
sky = '#56B4E9'
grey = '#777777'
pale = '#C8C8C8'

# Each line type has its own dashes and its own point too, so that it survives in greyscale.
# `mark` is the point size that looks the same in every format.
set linetype 1 lc rgb blue lw 1.5 dt solid pt 7 ps mark
set linetype 2 lc rgb red lw 1.5 dt (8, 4) pt 5 ps mark
set linetype 3 lc rgb green lw 1.5 dt (2, 3) pt 9 ps 1.2 * mark
set linetype 4 lc rgb black lw 1.5 dt (10, 3, 2, 3) pt 6 ps mark
set linetype 5 lc rgb orange lw 1.5 dt (4, 2) pt 13 ps 1.2 * mark
set linetype 6 lc rgb purple lw 1.5 dt (14, 4) pt 4 ps mark
set linetype 7 lc rgb sky lw 1.5 dt (8, 3, 2, 3, 2, 3) pt 11 ps 1.2 * mark
set linetype 8 lc rgb grey lw 1.5 dt (5, 6) pt 2 ps mark
set linetype cycle 8

# From light to dark, for heat maps.
set palette defined (0 '#FFFFD9', 1 '#C7E9B4', 2 '#41B6C4', 3 '#225EA8', 4 '#081D58')

set format (exists('tic_format') ? tic_format : '%g')
set border 3 lc rgb '#444444'
set tics nomirror out scale 0.6, 0.3
set grid back lt 1 lc rgb '#E6E6E6' lw 0.6 dt solid
set key above Left reverse samplen 2.5 width 1

# `using 'x':(where('method', 'qr', 'y'))` draws column y for the rows whose method is qr. With the
# setting below, the other rows do not break the line.
set datafile missing NaN
where(key, wanted, name) = strcol(key) eq wanted ? column(name) : NaN

# The nearest value in a range. NaN stays NaN.
within(value, least, most) = value < least ? least : value > most ? most : value

# `eval log_axis('x', least, most, count)` spans these values, with at most about `count` round tics.
log_axis(name, least, most, count) = sprintf( \
    "axis = '%s'; axis_least = %.17e; axis_most = %.17e; axis_tics = %e; load 'log_axis.gp'", \
    name, least, larger(most, 1.01 * least), count)
