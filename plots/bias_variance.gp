# The mean test error against lambda, and its two parts.

shape = 0.4
column_shape = 0.68
xlabel = 'λ'
ylabel = 'mean squared error'
load 'style.gp'

set logscale xy
set autoscale xfix
set xtics narrow ? 1e4 : 100

unset mxtics

plot data using 'lambda':'mse' with lines lt 1 lw 2 title 'test MSE', \
    data using 'lambda':'squared_bias' with lines lt 2 title 'squared bias', \
    data using 'lambda':'variance' with lines lt 4 title 'variance'
