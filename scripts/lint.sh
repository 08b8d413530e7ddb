#!/bin/sh
# Checks the format and lint of every file that git tracks or would add.
set -eu

files() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}

files '*.cpp' '*.hpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8
files '*.py' ':!*_test.py' ':!src/python' | xargs -0 \
  mypy --strict --no-site-packages --ignore-missing-imports --cache-dir="$BUILD/mypy"

# Most of clang-tidy's time goes to the headers of Eigen and Boost, so it reads each target as one
# translation unit. scripts.cpp is generated, and holds only the text of plots/.
cmake -S . -B "$BUILD/lint" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  -DRBFN_BUILD_PEERS=ON >/dev/null
sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$BUILD/lint/compile_commands.json" |
  grep -v '/scripts\.cpp$' | sort -u | tr '\n' '\0' |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 --quiet --config-file=.clang-tidy -p "$BUILD/lint"
