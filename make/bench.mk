# The Google Benchmark harnesses. `make bench-NAME` runs one, and writes results/bench_NAME.csv and,
# for `make bench-diff`, bench_NAME.json in the build folder. With SIZE or MATRIX, `make bench` times
# the solvers on those alone, and writes the table and its figures to OUT.

BENCHES := kernels training solvers_study solvers_tall solvers_square scaling
BENCH_scaling := scaling_bench
BENCH_kernels := kernels_bench
BENCH_training := training_bench
BENCH_solvers_study := solvers_bench --benchmark_filter=^study
BENCH_solvers_tall := solvers_bench --benchmark_filter=^tall
BENCH_solvers_square := solvers_bench --benchmark_filter=^square

PACKAGES_diff := libbenchmark-tools python3-scipy
PACKAGES_test += libbenchmark-dev $(PACKAGES_diff)
OUT := bench-results
HARNESS := solvers_bench
COMPARE := /usr/share/benchmark/compare.py

own_problems = $(strip $(SIZE:%=--size %) $(if $(MATRIX),--matrix "$(MATRIX)"))
harness_flags = $(if $(CONDITIONS),--conditions $(CONDITIONS)) $(LAMBDAS:%=--lambdas %) \
  $(if $(REPETITIONS),--benchmark_repetitions=$(REPETITIONS)) $(BENCH_FLAGS)

.PHONY: bench bench-own bench-diff

bench: $(if $(own_problems),bench-own,$(BENCHES:%=bench-%)) ## time the solvers, the kernels and training (minutes); or the solvers on SIZE=700x90 or MATRIX=FILE
	@$(if $(own_problems),:,$(MAKE) figures report)

bench-own:
	$(call setup,build bench figures)
	$(call compile,solvers_bench,-DRBFN_BUILD_BENCHMARKS=ON)
	@mkdir -p "$(OUT)"
	"$(BUILD)/solvers_bench" $(own_problems) $(harness_flags) --csv "$(OUT)/solvers.csv" \
	  --benchmark_out="$(OUT)/solvers.json" --benchmark_display_aggregates_only=true
	for figure in solver_time solver_error; do for format in svg pdf; do \
	  $(call draw,$(OUT)/$$figure.$$format,plots/$$figure.gp,data='$(OUT)/solvers.csv') || exit; done; done

bench-diff: ## say which cases changed between OLD and NEW: two build folders, harnesses or JSON files
	$(call setup,diff)
	@$(PYTHON) scripts/bench_diff.py --compare "$(COMPARE)" --harness $(HARNESS) "$(OLD)" "$(NEW)" -- \
	  $(if $(filter solvers_bench,$(HARNESS)),--no-errors $(or $(own_problems),--size 200x50)) $(harness_flags)

bench-%:
	$(call setup,build bench)
	$(call compile,$(firstword $(BENCH_$*)),-DRBFN_BUILD_BENCHMARKS=ON)
	"$(BUILD)"/$(BENCH_$*) --csv results/bench_$*.csv --benchmark_out="$(BUILD)/bench_$*.json" \
	  --benchmark_display_aggregates_only=true $(BENCH_FLAGS)

made_by := make bench
$(call figure,solver_time,solver_time,bench_solvers_tall.csv)
$(call figure,solver_time_square,solver_time,bench_solvers_square.csv)
$(call figure,solver_error,solver_error,bench_solvers_study.csv)

$(call figure,scaling,scaling,bench_scaling.csv)
