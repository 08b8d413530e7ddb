# For each job that has a peer, the fastest peer's time over rbfn's, beside the target.

shape = 1.37
column_shape = 2
xlabel = "fastest peer's time / rbfn's time"
load 'style.gp'
set tmargin 2
set key at screen 0.5, 1 center top vertical maxrows 1 width -2

shown(job) = strcol('peer') ne '' ? job : NaN
stats data using (strcol('peer') ne '') nooutput
set logscale x
set yrange [STATS_sum + 0.7:0.3]
set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb grey
line(unused) = strcol('peer') ne '' ? (count = count + 1) : NaN
less_accurate(y) = strcol('verdict') eq 'less accurate' ? y : NaN

plot count = 0, data using 'ratio':(line(0)):ytic(shown(strcol('job'))) \
         with points lt 1 ps 1.3 * mark title 'measured', \
     count = 0, data using 'target':(line(0)) with points lt 2 pt 2 ps 1.3 * mark title 'target', \
     count = 0, data using 'ratio':(less_accurate(line(0))) with points lt 4 ps 2.4 * mark \
         title 'less accurate'
