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
compare: $(if $(filter $(PEER_ENV)/%,$(PEER_PYTHON)),$(PEER_PYTHON) wheel-site) ## time rbfn beside SciPy, scikit-learn, ALGLIB and dlib (20 minutes)
	$(call setup,build compare)
	$(call compile,adapters rbfn_cli regularization_sweep,-DRBFN_BUILD_PEERS=ON)
	PYTHONPATH="$(WHEEL_SITE)" "$(PEER_PYTHON)" bench/peers/compare.py --build "$(BUILD)" --out results --only '$(ONLY)'
	@$(MAKE) figures report

made_by := make compare
$(call figure,compare_ratios,compare_ratios,compare_ratios.csv)
$(call figure,compare_size,compare_panels,compare.csv,across='rows'; xlabel='rows'; \
  panels='\"exact_500 exact_2000 exact_8000\" \"thin_plate_2000 thin_plate_8000\" \
  \"kmeans_100 kmeans_10000 kmeans_200000\" \"lambda_10000 lambda_50000\"'; \
  titles='\"Exact fit\" \"Thin-plate fit\" \"k-means network\" \"61 lambdas by leave-one-out\"')
$(call figure,compare_error,compare_panels,compare.csv,across='error'; xlabel='test RMSE'; \
  panels='exact_2000 thin_plate_2000 kmeans_10000 automatic'; \
  titles='\"Exact fit of 2000 rows\" \"Thin-plate fit of 2000 rows\" \
  \"k-means network on 10000 rows\" \"Automatic fit of 1000 rows\"')
