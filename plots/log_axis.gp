# For log_axis() of style.gp. If bare_x or bare_y is set, that axis gets no labels.

decades = log10(axis_most) - log10(axis_least)
margin = 10**(0.03 * decades)
eval sprintf('set logscale %s; set %srange [%g:%g]; unset m%stics; set %stics ()', \
    axis, axis, axis_least / margin, axis_most * margin, axis, axis)
per_decade = axis_tics / decades
leads = per_decade >= 9 ? '1 1.5 2 3 4 5 7' : per_decade >= 3 ? '1 2 5' : per_decade >= 2 ? '1 3' : '1'
stride = ceil(1 / per_decade)
do for [power = stride * floor(log10(axis_least) / stride):ceil(log10(axis_most)):stride] {
    do for [lead in leads] {
        tic_value = real(lead) * 10.0**power
        eval sprintf('set %stics add ("%s" %g)', axis, exists('bare_'.axis) ? '' \
            : power < -3 || power > 4 ? sprintf('%se%d', lead, power) : sprintf('%g', tic_value), tic_value)
    }
}
