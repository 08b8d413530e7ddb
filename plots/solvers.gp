# `solvers` lists the names in data, in their order there. Solver i has line type i.

solvers = ' '
add(name) = strstrt(solvers, ' '.name.' ') ? solvers : solvers.name.' '
stats [*:*][*:*] data using (solvers = add(strcol('solver')), 0) nooutput

set linetype 9 lc rgb black lw 1.5 dt solid pt 1 ps 1.2 * mark
set linetype 10 lc rgb green lw 1.5 dt (8, 4) pt 8 ps 1.2 * mark
set linetype 11 lc rgb red lw 1.5 dt (2, 3) pt 12 ps 1.2 * mark
set linetype 12 lc rgb blue lw 1.5 dt (4, 2) pt 10 ps 1.2 * mark
set linetype 13 lc rgb orange lw 1.5 dt solid pt 3 ps 1.2 * mark
set linetype cycle 13
