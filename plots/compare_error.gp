# Each run of a peer on a job: its time and its test error, over rbfn's. An error beyond the axis is at
# its end.

shape = 0.46
column_shape = 0.9
xlabel = "peer's test error / rbfn's"
ylabel = "peer's time / rbfn's"
load 'style.gp'

tools = 'scikit-learn SciPy dlib ALGLIB NumPy pandas'
is_run_of(tool) = strstrt(strcol('tool'), tool) == 1 && strcol('status') eq 'ok'
set logscale xy
set xrange [0.76:4.2]
set xtics (0.8, 1, 1.2, 1.5, 2, 3, '≥ 4' 4)
set object 1 rectangle from first 1 / 1.05, graph 0 to first 1.05, graph 1 behind fc rgb '#EEEEEE' fs solid noborder
set arrow from graph 0, first 1 to graph 1, first 1 nohead lc rgb grey

plot for [t = 1:words(tools)] data \
    using (is_run_of(word(tools, t)) ? within(column('error_ratio'), 0.8, 4) : NaN):'time_ratio' \
    with points lt t lw 0.8 pt int(word('6 4 8 12 1 2', t)) title word(tools, t)
