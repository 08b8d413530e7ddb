# The Python package. Debian's scikit-learn is too old and it has no nanobind, so the tools come from
# conda-forge, unless WHEEL_PYTHON names a Python that has them.

WHEEL_ENV := $(BUILD)/python
WHEEL_PYTHON ?= $(if $(CONDA),$(WHEEL_ENV)/bin/python,python3)
WHEEL_TOOLS := $(filter $(WHEEL_ENV)/%,$(WHEEL_PYTHON))
WHEEL_SITE := $(abspath $(BUILD)/wheel-site)

PACKAGES_wheel := ninja-build libeigen3-dev libopenblas-dev liblapacke-dev libhwy-dev \
  libfmt-dev libnanoflann-dev libicu-dev nlohmann-json3-dev libboost-dev

.PHONY: wheel wheel-site test-python lint-python

$(WHEEL_ENV)/bin/python: src/python/environment.yml
	"$(CONDA)" create --yes --quiet --prefix "$(abspath $(WHEEL_ENV))" --override-channels \
	  --channel conda-forge $$(sed -n '/^dependencies/,$$s/^  - //p' $<)
	touch "$@"

wheel: $(WHEEL_TOOLS) ## build the Python package, into the build folder's wheels/
	$(call setup,wheel)
	rm -rf "$(BUILD)/wheels"
	CMAKE_ARGS="$(CMAKE_FLAGS)" "$(WHEEL_PYTHON)" -m pip wheel . --no-deps --wheel-dir "$(BUILD)/wheels" \
	  $(if $(WHEEL_TOOLS),--no-build-isolation) --config-settings build-dir="$(BUILD)/wheel-build"

wheel-site: wheel
	rm -rf "$(WHEEL_SITE)"
	"$(WHEEL_PYTHON)" -m pip install --quiet --no-deps --no-index --root-user-action=ignore \
	  --target "$(WHEEL_SITE)" "$(BUILD)"/wheels/*.whl

test-python: wheel-site ## build the Python package, and test it beside the command
	$(call setup,build)
	$(call compile,rbfn_cli)
	PATH="$(abspath $(BUILD)):$$PATH" PYTHONPATH="$(WHEEL_SITE)" "$(WHEEL_PYTHON)" -m pytest -q src/python

lint-python: $(WHEEL_TOOLS)
	$(call setup,wheel lint)
	"$(WHEEL_PYTHON)" -m mypy --strict --ignore-missing-imports --cache-dir="$(BUILD)/mypy-package" src/python/rbfn
	cmake -S . -B "$(BUILD)/lint-python" -G Ninja --log-level=WARNING -DSKBUILD=ON \
	  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DPython_EXECUTABLE="$$(command -v "$(abspath $(WHEEL_PYTHON))" "$(WHEEL_PYTHON)" | head -n 1)"
	clang-tidy-22 --quiet --config-file=.clang-tidy -p "$(BUILD)/lint-python" \
	  "$(BUILD)"/lint-python/src/python/CMakeFiles/_core.dir/Unity/*.cxx
