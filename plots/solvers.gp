# `solvers` lists the names in data, in their order there, and solver_name() gives their labels.

solvers = ' '
add(name) = strstrt(solvers, ' '.name.' ') ? solvers : solvers.name.' '
stats [*:*][*:*] data using (solvers = add(strcol('solver')), 0) nooutput

solver_name(name) = name eq 'lu' ? 'LU' : name eq 'llt' ? 'Cholesky' : name eq 'ldlt' ? 'LDLT' \
    : name eq 'householder_qr' ? 'QR' : name eq 'pivoted_qr' ? 'pivoted QR' : name eq 'cod' ? 'COD' \
    : name eq 'svd' ? 'SVD' : name eq 'eigen_path' ? 'eigenpath' : name eq 'cg' ? 'CG' \
    : name eq 'svd_no_cutoff' ? 'SVD, no cutoff' : name eq 'default' ? 'rbfn default' \
    : name eq 'extended' ? '113-bit' : name
