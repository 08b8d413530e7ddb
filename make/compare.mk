# `make compare`: rbfn beside its peers. ONLY=REGEX reruns some of the jobs of bench/peers/jobs.py.

ONLY ?=
PEER_ENV := $(BUILD)/peers
PEER_PYTHON ?= $(if $(IN_CONDA),python,$(if $(CONDA),$(PEER_ENV)/bin/python,/usr/bin/python3))

PACKAGES_compare := libdlib-dev libalglib-dev time $(if $(filter /usr/bin/python3,$(PEER_PYTHON)),\
  python3-scipy python3-sklearn python3-pandas python3-threadpoolctl)

.PHONY: compare

$(PEER_ENV)/bin/python: environment.yml
	"$(CONDA)" create --yes --quiet --prefix "$(abspath $(PEER_ENV))" --override-channels \
	  --channel conda-forge $$(sed -n '/# Peers/,$$s/^  - //p' environment.yml)
	touch "$@"

# Without conda there is no Python package to time, and it is shown as missing.
compare: $(if $(filter $(PEER_ENV)/%,$(PEER_PYTHON)),$(PEER_PYTHON) wheel-site) ## time rbfn beside SciPy, scikit-learn, ALGLIB and dlib (30 minutes)
	$(call setup,build compare)
	$(call compile,adapters rbfn_cli regularization_sweep,-DRBFN_BUILD_PEERS=ON)
	PYTHONPATH="$(WHEEL_SITE)" "$(PEER_PYTHON)" bench/peers/compare.py --build "$(BUILD)" --out results --only '$(ONLY)'
	@$(MAKE) figures report

made_by := make compare
$(call figure,compare_ratios,compare_ratios,compare_ratios.csv)
$(call figure,compare_size,compare_size,compare.csv)
$(call figure,compare_error,compare_error,compare.csv)
