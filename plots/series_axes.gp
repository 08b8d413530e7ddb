# The axes of series.gp and sweep.gp.
#
#   left, right, bottom, top   the span of the values
#   logx, logy                 1 for a logarithmic axis
#   has_zero                   1 if a logarithmic x axis also has a 0, which stands apart on its left

zero_at = has_zero ? left / (right / left)**(narrow ? 0.18 : 0.11) : 0
if (logx) { eval log_axis('x', left, right, width / letter / 11) }
if (has_zero) {
    set xrange [zero_at / margin:right * margin]
    do for [power = floor(log10(zero_at)) - 1:ceil(log10(left))] {
        do for [lead in leads] {
            # No tic may stand in the break.
            if (real(lead) * 10.0**power < 0.99 * left) { set xtics add ('' real(lead) * 10.0**power 1) }
        }
    }
    set xtics add ('0' zero_at)
}
if (!logx) { set autoscale xfix; set offsets graph 0.02, graph 0.02, 0, 0 }
if (logy) { eval log_axis('y', bottom, top, 7) }
along(value) = has_zero && value == 0 ? zero_at : value
