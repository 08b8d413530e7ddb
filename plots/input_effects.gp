# A panel for each input's effect, all on one scale. data has the columns panel (from 1), x and y.
#
#   panels, response, low, high, logy   their number; the name of y, its span, and 1 for ratios
#   nameP, logxP                        of panel P's input
#   levelsP, levelP_0, levelP_1, ...    for a category, else 0: its number of levels, and their names

load 'page.gp'
across = panels > 4 && !narrow ? 3 : panels > 1 ? 2 : 1
down = (int(panels) + across - 1) / across
shape = (3.3 + 11.8 * down) * line / width
load 'style.gp'

unset key
if (logy) { set logscale y; set format y '%g' }
margin = high > low ? 0.05 * (high - low) : 1
if (logy) { set yrange [low / 1.1:high * 1.1] } else { set yrange [low - margin:high + margin] }

set multiplot layout down, across
do for [panel = 1:int(panels)] {
    levels = int(value('levels'.panel))
    set xlabel value('name'.panel)
    set ylabel ((panel - 1) % across == 0 ? response : ' ')
    unset logscale x
    unset xtics
    if (levels > 0) {
        set xrange [-0.5:levels - 0.5]
        set xtics nomirror out scale 0.6 () rotate by 35 right
        do for [level = 0:levels - 1] { set xtics add (value('level'.panel.'_'.level) level) }
        plot data using 'x':(where('panel', ''.panel, 'y')) with points lt 1
    } else {
        if (value('logx'.panel)) { set logscale x }
        set xrange [*:*]
        set autoscale xfix
        set xtics nomirror out scale 0.6 autofreq rotate by 35 right
        plot data using (where('panel', ''.panel, 'x')):'y' with lines lt 1
    }
}
unset multiplot
