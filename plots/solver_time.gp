# Each solver's time beside the fastest, from a file of solvers_bench.

show = 'time'
load 'solver_panels.gp'
