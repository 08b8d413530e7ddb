# Test error against lambda for one `seed`, with its minimum marked. data2 has a row per seed.

shape = 0.36
column_shape = 0.68
xlabel = 'λ'
ylabel = 'test MSE'
load 'style.gp'

set yrange [0:*]
set offsets graph 0.01, 0, 0, 0
set autoscale xfix
best = 'minimum %.6f at λ = %g'

plot data using 'lambda':(where('seed', seed, 'mse')) with linespoints lt 1 ps 0.6 * mark \
        title 'seed '.seed, \
    data2 using 'best_lambda':(where('seed', seed, 'best_mse')) with points \
        lt 2 pt 6 ps 2 * mark notitle, \
    data2 using 'best_lambda':(where('seed', seed, 'best_mse')): \
        (sprintf(best, column('best_mse'), column('best_lambda'))) \
        with labels left offset 1.5, -0.8 notitle
