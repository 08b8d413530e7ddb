# The spread of the test error under each rule: 5%, the quartiles and 95% of the seeds.

shape = 0.4
column_shape = 0.68
ylabel = 'test MSE'
load 'style.gp'
load 'rules.gp'

set yrange [0:*]
set offsets 0.5, 0.5, 0, 0
set autoscale xfix
set boxwidth 0.45
set bmargin 4.2
set grid noxtics
unset key

plot data using 0:'mse_q25':'mse_q05':'mse_q95':'mse_q75':xtic(rule_name(strcol('rule'))) \
        with candlesticks lt 1 fs solid 0.2 whiskerbars 0.5, \
    data using 0:'mse_median':'mse_median':'mse_median':'mse_median' with candlesticks lc rgb black lw 2
