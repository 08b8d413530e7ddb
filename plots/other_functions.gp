# For each test function, size and noise level: the median test error with lambda by leave-one-out, in
# per cent of that at lambda = 0. A panel for each way to the width.

shape = 0.52
column_shape = 1.45
load 'style.gp'

function_name(name) = name eq 'gramacy_lee' ? 'Gramacy–Lee' : name eq 'otl_circuit' ? 'OTL circuit' \
    : name eq 'wing_weight' ? 'wing weight' : name eq 'runge' ? 'Runge' : name eq 'forrester' ? 'Forrester' \
    : name eq 'branin' ? 'Branin' : name eq 'ishigami' ? 'Ishigami' : name
with_new(list, name) = strstrt(list.' ', ' '.name.' ') ? list : list.' '.name
functions = ''
sizes = ''
noises = ''
stats data using (functions = with_new(functions, strcol('function')), sizes = with_new(sizes, strcol('rows')), \
    noises = with_new(noises, strcol('noise')), 0) nooutput
array row_label[words(functions)]
stats data using (row_label[place_in(functions, strcol('function'))] = \
    function_name(strcol('function')).' ('.strcol('inputs').')', 0) nooutput
group = words(noises) + 0.3
cell_x(unused) = (place_in(sizes, strcol('rows')) - 1) * group + place_in(noises, strcol('noise'))
cell_y(kind) = strcol('width') eq kind ? place_in(functions, strcol('function')) : NaN

across = narrow ? 1 : 2
down = narrow ? 2 : 1
left_room = 16
right_room = 0.5
side_gap = 2
row_gap = 7
title_room = 3
load 'panels.gp'
unset key
unset grid
unset colorbox
set border 0
set tics scale 0
set xlabel 'noise, % of the standard deviation'
set xrange [0.5:words(sizes) * group + 0.2]
set yrange [words(functions) + 0.5:0.5]
set xtics ()
do for [s = 1:words(sizes)] {
    set label s word(sizes, s).' rows' at (s - 1) * group + (1 + words(noises)) / 2.0, graph 1 center offset 0, 0.7
    set for [n = 1:words(noises)] xtics add (sprintf('%g', 100 * word(noises, n)) (s - 1) * group + n)
}
set palette defined (-1 '#3D9BD5', 0 '#F7F7F7', 1 '#EE8A3C')
set cbrange [-1.1:1.1]
do for [panel = 1:2] {
    kind = word('rule chosen', panel)
    set ytics ()
    set for [i = 1:words(functions)] ytics add (panel == 1 || narrow ? row_label[i] : '' i)
    set title word("\"width by the study's rule\" \"width by leave-one-out\"", panel) offset 0, 0.5
    plot data using (cell_x(0)):(cell_y(kind)):(0.5):(0.5):(log(column('loo_over_zero'))) \
            with boxxyerror fill solid noborder lc palette, \
        data using (cell_x(0)):(cell_y(kind)):(sprintf('%.0f', 100 * column('loo_over_zero'))) with labels \
            font sprintf(',%g', (format eq 'svg' ? 1.4 : 0.85) * points)
}
unset multiplot
