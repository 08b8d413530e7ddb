# Heat maps of the mean training and test MSE over epoch and case, from a study's mean_curves.csv.
#
#   panels   how many cases to draw
#   tic      optional: the column that labels them
#   logx     optional: if set, the epochs are on a logarithmic scale

if (!exists('tic')) { tic = 'label' }
load 'page.gp'
shape = larger(0.4, (8.5 + 0.92 * panels) * line / width)
load 'style.gp'

shown(name) = column('panel') <= panels && column(name) > 0 ? column(name) : NaN
longest = 0
stats data using (longest = strlen(strcol(tic)) > longest ? strlen(strcol(tic)) : longest, shown('epoch')) \
    name 'EPOCH' nooutput
stats data using (shown('train_mean')):(shown('test_mean')) name 'MSE' nooutput
least = MSE_min_x < MSE_min_y ? MSE_min_x : MSE_min_y
most = MSE_max_x > MSE_max_y ? MSE_max_x : MSE_max_y

unset grid
unset key
set border 15
set xlabel 'epoch'
set xrange [0.5:EPOCH_max + 0.5]
set yrange [0.5:panels + 0.5]
set ytics scale 0
# Most of the fall comes in the first epochs, so a logarithmic scale leaves shades for the rest.
set logscale cb
set cbrange [least:1.001 * most]
set cbtics ()
do for [i = 0:4] { set cbtics add (sprintf('%.3g', least * (most / least)**(i / 4.0)) least * (most / least)**(i / 4.0)) }
set cblabel 'mean MSE'
# Cells overlap the next, so that no seam shows between them. At most 200 fit across.
step = exists('logx') ? 1 : int((EPOCH_max + 199) / 200)
if (exists('logx')) { set logscale x }
kept(name) = (int(column('epoch')) - 1) % step == 0 && shown(name) > 0 ? column('epoch') : NaN
row_label(unused) = i == 1 ? strcol(tic) : ''
across = 2
down = 1
left_room = 6 + smaller(longest, narrow ? 20 : 32)
right_room = 14
side_gap = 3.5
title_room = 1.6
load 'panels.gp'
if (narrow && !exists('logx')) { set xtics EPOCH_max / 2 }
do for [i = 1:2] {
    mean = word('train_mean test_mean', i)
    set title word('training test', i).' rows' offset 0, -0.5
    if (i == 1) { unset colorbox } else { set colorbox; unset ylabel }
    plot data using (kept(mean)):'panel':(column('epoch') - 0.5):(column('epoch') + step - 0.5 + EPOCH_max / 100.0):\
        (column('panel') - 0.5):(column('panel') + 0.5):(column(mean)):ytic(row_label(0)) \
        with boxxyerror fill solid noborder lc palette
}
unset multiplot
