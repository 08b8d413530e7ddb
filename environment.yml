# A second toolchain that needs no root, and the Python peers of `make compare`:
#
#   micromamba create -f environment.yml && micromamba activate rbfn
name: rbfn
channels:
  - conda-forge
dependencies:
  # Build
  - gxx_linux-64=16.2.0
  - cmake=4.4.4
  - ninja=1.13.2
  - make=4.4.1
  - eigen=5.0.1
  - openblas=0.3.34
  - libhwy=1.4.0
  - fmt=12.2.0
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - tomlplusplus=3.3.0
  - nanoflann=1.6.1
  - muparser=2.3.5
  - libboost-devel=1.91.0
  - icu=78.3
  - libiconv=1.18
  # Tests, benchmarks, figures and the report
  - rapidcheck=2023.4.13
  - benchmark=1.9.5
  - gnuplot=6.0.5
  - jinja2=3.1.6
  - pybtex=0.26.1
  # Peers
  - python=3.14.8
  - numpy=2.5.5
  - scipy=1.18.1
  - scikit-learn=1.9.0
  - pandas=3.0.6
  - pyarrow=24.0.0
  - threadpoolctl=3.7.0
