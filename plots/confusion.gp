# A confusion matrix. data has the columns actual, predicted (classes from 0) and count.
#
#   classes               how many there are
#   label0, label1, ...   their names, with each % doubled
#   most                  the largest count

usual_width = 4.6
shape = 0.87
load 'style.gp'

unset grid
unset key
set size ratio 1
set border 15
set xrange [-0.5:classes - 0.5]
set yrange [classes - 0.5:-0.5]
set cbrange [0:most]
set cblabel 'rows'

readable = classes <= 20
if (readable) {
    set xtics scale 0 () rotate by 35 right
    set ytics scale 0 ()
    do for [class = 0:int(classes) - 1] {
        set xtics add (value('label'.class) class)
        set ytics add (value('label'.class) class)
    }
}

plot data using 'predicted':'actual':(0.5):(0.5):'count' with boxxyerror fill solid noborder lc palette, \
    data using 'predicted':'actual':(readable ? strcol('count') : ''):(column('count') > 0.55 * most ? 0xFFFFFF : 0) \
    with labels tc rgb variable
