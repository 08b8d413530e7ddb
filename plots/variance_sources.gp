# The variance of ln(test MSE) under each rule, split between the noise and the start of k-means.

shape = 0.48
column_shape = 0.68
ylabel = 'variance of ln(test MSE)'
load 'style.gp'
load 'rules.gp'

set style data histogram
set style histogram rowstacked
set boxwidth 0.55
set yrange [0:*]
set offsets -0.4, -0.4, 0, 0
set bmargin 4.2
set grid noxtics

plot data using 'noise_variance':xtic(rule_name(strcol('rule'))) lc rgb blue fs solid title 'noise', \
    data using 'start_variance' lc rgb orange dt solid fs solid 0.6 title 'start of k-means'
