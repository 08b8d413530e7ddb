# A network's test predictions over the true function, with the noisy training points.

shape = 0.36
column_shape = 0.68
xlabel = 'x'
ylabel = 'y'
load 'style.gp'

plot data using 'x':(where('set', 'test', 'y')) with lines lc rgb sky lw 4 title 'true function', \
    data using 'x':(where('set', 'test', 'prediction')) with linespoints \
        lt 2 dt solid lw 1 pt 2 pointinterval 3 title 'test predictions', \
    data using 'x':(where('set', 'training', 'y')) with points lt 4 title 'training points'
