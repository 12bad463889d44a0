#!/usr/bin/env bash
# Checks format and lint, of the given C++ files or else of everything.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages "${build_packages[@]}" "${test_packages[@]}" clang-format clang-tidy shellcheck
# A compilation database of its own: clang-tidy cannot read GCC's precompiled headers, and each file
# has to compile alone.
configure build/lint -DCLVET_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DCMAKE_UNITY_BUILD=OFF
if (($# > 0)); then
  files=("$@")
else
  mapfile -t files < <(git ls-files '*.cpp' '*.hpp')
  git ls-files '*.sh' .ci/run | xargs shellcheck --external-sources --check-sourced
fi

clang-format --dry-run --Werror "${files[@]}"
printf '%s\n' "${files[@]}" | { grep '\.cpp$' || true; } |
  xargs -r -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet --extra-arg=-fno-caret-diagnostics \
    --extra-arg=-Wno-unknown-warning-option
echo "Format and lint are clean."
