# The errors of a fit at each lambda. data has the columns lambda, loo, gcv and training.
#
#   chosen   the lambda of the model

load 'style.gp'

stats data using (column('lambda') > 0 ? column('lambda') : NaN) nooutput
set logscale xy
if (exists('STATS_min')) { eval log_axis('x', STATS_min, STATS_max, width / letter / 10) }
if (chosen > 0) { set arrow from chosen, graph 0 to chosen, graph 1 nohead lt 8 }

plot data using 'lambda':'loo' with lines lt 1 title 'leave-one-out', \
    data using 'lambda':'gcv' with lines lt 2 title 'GCV', \
    data using 'lambda':'training' with lines lt 3 title 'training', \
    keyentry with lines lt 8 title sprintf('λ = %.3g', chosen)
