# `make help` lists the targets. Each make/*.mk file adds one part of the project through the
# lists and functions below.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.SUFFIXES:
# The steps share one build folder and the cores; each step is parallel inside.
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

# The environment of environment.yml brings its own compiler, libraries and tools.
IN_CONDA := $(if $(CONDA_PREFIX),$(shell test -d "$$CONDA_PREFIX/include/hwy" && echo yes))
# Not taken from the environment, where conda keeps a BUILD of its own.
BUILD := $(if $(IN_CONDA),build-conda,build)
# The system's MPI was built for the system's compiler, so that environment goes without.
CMAKE_FLAGS ?= $(if $(IN_CONDA),-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)
INSTALL ?= yes
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
# Ninja's two extra jobs would slow the long batches, which the rest of the build waits for.
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell nproc)
PYTHON ?= $(if $(IN_CONDA),python3,$(or $(wildcard /usr/bin/python3),python3))

# Debian packages, by what they are needed for. Debian 12's GCC and CMake are too old to be among them.
PACKAGES_build := ninja-build libeigen3-dev libopenblas-dev liblapacke-dev libhwy-dev \
  libfmt-dev libcli11-dev libnanoflann-dev
PACKAGES_test := libboost-test-dev librapidcheck-dev
PACKAGES_bench := libbenchmark-dev
PACKAGES_figures := gnuplot-nox fonts-dejavu-core
PACKAGES_report := python3 python3-jinja2 python3-pybtex
PACKAGES_lint := clang-format-22 clang-tidy-22 libomp-22-dev shellcheck flake8 mypy git \
  libdlib-dev libalglib-dev

# $(call setup,build test) installs what is missing of PACKAGES_build and PACKAGES_test.
setup = @$(if $(IN_CONDA),:,INSTALL=$(INSTALL) sh scripts/setup.sh $(foreach use,$1,$(PACKAGES_$(use))))

# $(call compile,TARGETS,CMAKE OPTIONS). Tests and benchmarks stay off until a target asks for them.
define compile
@cmake -S . -B "$(BUILD)" --log-level=WARNING $(if $(wildcard $(BUILD)/CMakeCache.txt),,\
  -G Ninja -DRBFN_BUILD_TESTS=OFF -DRBFN_BUILD_BENCHMARKS=OFF) $2 $(CMAKE_FLAGS)
cmake --build "$(BUILD)" --target $1
endef

# $(call experiment,NAME,CMAKE TARGET,COMMAND) adds `make run-NAME`, a step of `make reproduce`.
define experiment_rules
EXPERIMENTS += $1
PROGRAMS += $2
made_by := make run-$1
.PHONY: run-$1
run-$1:
	$3
endef
experiment = $(eval $(call experiment_rules,$(strip $1),$(strip $2),$(strip $3)))

# With the same instructions, the experiments write the same bytes on any CPU that has AVX2.
ifneq ($(shell grep -sm1 -ow avx2 /proc/cpuinfo),)
run-%: export OPENBLAS_CORETYPE ?= Haswell
run-%: export RBFN_NO_AVX512 := 1
endif

# FIGURE_WIDTH, in inches, draws every figure at that width, in a folder of its own.
FIGURE_FOLDER := plots/figures$(if $(FIGURE_WIDTH),/$(FIGURE_WIDTH)in)
# $(call draw,OUTPUT,SCRIPT FILE,PARAMETERS)
draw = LC_ALL=C.UTF-8 GNUPLOT_LIB=plots gnuplot -d \
  -e "out='$1'; $(if $(FIGURE_WIDTH),width=$(FIGURE_WIDTH);) $3" $2

# $(call figure,NAME,SCRIPT,DATA FILES,PARAMETERS) draws plots/figures/NAME.svg, .pdf and .png with
# plots/SCRIPT.gp. The files, named within results/, become data, data2, data3 and data4.
# PARAMETERS are gnuplot assignments such as xlabel='x'; ylabel='y'. Write a comma as $(comma).
# The report credits the data to the command in made_by, which each experiment above sets.
comma := ,
data_names := data data2 data3 data4
data_parameters = $(join $(wordlist 1,$(words $1),$(data_names)),$(patsubst %,='results/%';,$1))
define figure_rules
FIGURES += $1
TRACE_$1 := $1,$2.gp,$3,$(made_by)
$(addprefix $(FIGURE_FOLDER)/$1.,svg pdf png): $(wildcard plots/*.gp) $(addprefix results/,$3) \
    $(lastword $(MAKEFILE_LIST))
	@mkdir -p $(FIGURE_FOLDER)
	$(call draw,$$@,plots/$2.gp,$(call data_parameters,$3) $4)
endef
figure = $(eval $(call figure_rules,$(strip $1),$(strip $2),$(strip $3),$(strip $4)))

include $(sort $(wildcard make/*.mk))

.PHONY: reproduce test build figures lint clean help

reproduce: ## set up, build, run the experiments, redraw the figures and the report, check the claims
	$(call setup,build figures report)
	$(call compile,$(sort $(PROGRAMS)))
	@$(MAKE) $(addprefix run-,$(EXPERIMENTS))
	@$(MAKE) figures report manifest
	@$(MAKE) claims

test: ## set up, build and run every test
	$(call setup,build test figures report)
	$(call compile,all,-DRBFN_BUILD_TESTS=ON -DRBFN_BUILD_BENCHMARKS=ON -DRBFN_PYTHON="$(PYTHON)")
	ctest --test-dir "$(BUILD)" --output-on-failure --no-tests=error

build: ## set up and build the command, the experiments and the benchmarks
	$(call setup,build bench)
	$(call compile,all,-DRBFN_BUILD_BENCHMARKS=ON)

setup-%:
	$(call setup,$(subst -, ,$*))

figures: setup-figures $(FIGURES:%=$(FIGURE_FOLDER)/%.svg) $(FIGURES:%=$(FIGURE_FOLDER)/%.pdf) ## draw the figures that changed, from results/ alone; FIGURE_WIDTH=3.5

lint: ## check the format and lint of all code
	$(call setup,build test bench lint)
	BUILD="$(BUILD)" sh scripts/lint.sh

clean: ## remove the build folder and the PDF files; results and SVG figures stay
	rm -rf "$(BUILD)" plots/figures/*.pdf plots/figures/*.png plots/figures/*in docs/report/*.pdf

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(MAKEFILE_LIST) | awk -F'|' '{printf "  make %-12s %s\n", $$1, $$2}'
	@echo 'Settings: INSTALL=no lists missing packages instead of installing them; BUILD=FOLDER; CMAKE_FLAGS=...'
