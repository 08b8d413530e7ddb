# What `make wheel` and `make test-python` run in.
name: rbfn-python
channels:
  - conda-forge
dependencies:
  - python=3.14.8
  - pip
  - scikit-build-core=1.1.1
  - nanobind=2.12
  - numpy=2.5.5
  - scipy=1.18.1
  - scikit-learn=1.9.0
  - pandas=3.0.6
  - pytest
  - mypy
