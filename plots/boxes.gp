# Box plots of one metric from a study's summary.csv: for each case its training and its test runs
# or, with data2, the test runs of two studies. Whiskers reach the least and the greatest run.
#
#   metric, cases   the metric's name, and how many cases to draw
#   name, name2     with data2: what to call the two studies
#   tic             optional: the column that labels the cases

if (!exists('tic')) { tic = 'label' }
longest = 0
set datafile separator comma
set datafile columnheaders
stats data using (longest = strlen(strcol(tic)) > longest ? strlen(strcol(tic)) : longest) nooutput
load 'page.gp'
crowded = longest * cases > 0.8 * width / letter
if (crowded) { shape = 0.55 + 0.85 * letter * smaller(longest, 60) / width }
load 'style.gp'

array file[2] = [data, exists('data2') ? data2 : data]
array part[2] = [exists('data2') ? 'test' : 'train', 'test']
array called[2] = [exists('data2') ? name : 'training rows', exists('data2') ? name2 : 'test rows']
array shade[2] = [0.0, 0.45]

figure_of(i, name) = where('metric', metric, part[i].'_'.name)
place(i) = column('case') + (i - 1.5) * 0.36
labelled(number) = (int(number) - 1) % ceil(cases * line / width) == 0

set xrange [0.4:cases + 0.6]
set grid noxtics
set xtics scale 0
if (crowded) { set xtics rotate by 90 right }
set boxwidth 0.28

plot for [i = 1:2] file[i] using (place(i)):(figure_of(i, 'q1')):(figure_of(i, 'min')):(figure_of(i, 'max')):(figure_of(i, 'q3')) \
        with candlesticks whiskerbars 0.5 lt i dt solid lw 1 fill solid shade[i] border title called[i], \
    for [i = 1:2] file[i] using (place(i) - 0.14):(figure_of(i, 'median')):(0.28):(0) \
        with vectors nohead lc rgb black lw 1.8 dt solid notitle, \
    data using 'case':(figure_of(1, 'median')):xtic(labelled(column('case')) ? strcol(tic) : '') \
        with lines lt nodraw notitle
