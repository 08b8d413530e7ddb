# Installing and packaging the command and the library, and the checks that are too slow for CI.

PACKAGES_build += nlohmann-json3-dev libicu-dev
PACKAGES_deb := dpkg-dev file
PACKAGES_fetch := git
PACKAGES_fuzz := clang-22 libclang-rt-22-dev
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 60

.PHONY: install deb check-package fuzz

install: ## install the command, the library and its CMake package under PREFIX (/usr/local)
	$(call setup,build figures)
	$(call compile,rbfn_cli)
	cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

deb: ## make a Debian package in the build folder
	$(call setup,build deb)
	$(call compile,rbfn_cli)
	cd "$(BUILD)" && cpack

check-package: ## build an outside project by find_package and FetchContent, with and without -march=native
	$(call setup,build figures fetch)
	$(call compile,rbfn_cli)
	for way in installed fetched; do for flags in '' -march=native; do \
	  sh scripts/check_package.sh "$(BUILD)" $$way "$$flags" || exit; done; done

fuzz: ## run libFuzzer on the table and model readers, for FUZZ_SECONDS (60) each
	$(call setup,build fuzz)
	$(call compile,rbfn_cli)
	cmake --install "$(BUILD)" --prefix "$(BUILD)/fuzz/prefix" >/dev/null
	cmake -S fuzz -B "$(BUILD)/fuzz" -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 \
	  -DCMAKE_PREFIX_PATH="$$(realpath "$(BUILD)/fuzz/prefix")"
	cmake --build "$(BUILD)/fuzz"
	cd "$(BUILD)/fuzz" && mkdir -p tables models && \
	  for form in json cbor; do for model in rbf mlp; do head -n 13 "$(CURDIR)/examples/reactor.csv" | \
	    ../rbfn fit - --model $$model -o models/$$model.$$form >/dev/null || exit; done; done && \
	  ./table_fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=2048 tables "$(CURDIR)/fuzz/tables" && \
	  ./model_fuzzer -max_total_time=$(FUZZ_SECONDS) models "$(CURDIR)/src/rbfn/io/fixtures"
