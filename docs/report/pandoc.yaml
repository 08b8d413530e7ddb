from: markdown
pdf-engine: pdflatex
shift-heading-level-by: -1
include-in-header: docs/report/preamble.tex
bibliography: docs/report/references.bib
filters: [citeproc, docs/report/float_tables.lua]
variables:
  papersize: a4
  geometry: [textwidth=6.2in, vmargin=1in]
  colorlinks: true
