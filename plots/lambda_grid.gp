# Test error over a logarithmic grid of lambda, and where each seed's best lambda lies. data2 holds
# the error at lambda = 0 and the range of the study's grid.

shape = 0.58
column_shape = 1.05
load 'style.gp'

stats data2 using (at_zero = column('mse_at_zero'), first = column('study_first_step'), \
    last = column('study_last_step')) nooutput

stats data using 'mse_q10':'mse_q90' name 'MSE' nooutput
across = 1
down = 2
key_lines = key_rows(3, 15)
row_gap = 1.4
load 'panels.gp'
set logscale x
set xtics narrow ? 1e4 : 100

unset mxtics
set autoscale xfix
set object 1 rectangle from first first, graph 0 to first last, graph 1 behind \
    fc rgb '#EEEEEE' fs solid noborder

set format x ''
set ylabel 'test MSE'
eval log_axis('y', MSE_min_x, MSE_max_y, 7)
plot data using 'lambda':'mse_q10':'mse_q90' with filledcurves lc rgb '#B9DDF3' title '10% to 90%', \
    data using 'lambda':'mse_median' with lines lt 1 title 'median', \
    data using 'lambda':(at_zero) with lines lt 2 title 'median at λ = 0'

unset logscale y
set ytics autofreq

set format x '%g'
set xlabel 'λ'
set ylabel 'best λ (% of seeds)'
set autoscale y
set yrange [0:*]
set label "the study's\ngrid" at first sqrt(first * last), graph 0.85 center
plot data using 'lambda':'percent_best' with impulses lt 1 lw 4 notitle
unset multiplot
