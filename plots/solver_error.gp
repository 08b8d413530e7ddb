# Each solver's error, from a file of solvers_bench.

show = 'error'
load 'solver_panels.gp'
