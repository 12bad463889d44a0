#!/usr/bin/env bash
# Fuzzes the parsers that we wrote, side by side, under AddressSanitizer and UBSan.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

if [[ ! ${1:-600} =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS [selector|baseline|npy|kernel]...]" >&2
  exit 2
fi
parsers=("${@:2}")
if ((${#parsers[@]} == 0)); then
  parsers=(selector baseline npy kernel)
fi

install_packages "${build_packages[@]}" clang libclang-rt-dev
configure build/fuzz -DCMAKE_CXX_COMPILER=clang++ -DCLVET_FUZZ=ON -DCLVET_WERROR=ON
cmake --build build/fuzz --parallel "$(nproc)" --target clvet_fuzzer

cd build/fuzz
declare -A runs
for parser in "${parsers[@]}"; do
  ./clvet_fuzzer -max_total_time="${1:-600}" -max_len=1024 -timeout=60 -artifact_prefix="$parser-" \
    "corpus/$parser" 2>"$parser.log" &
  runs[$parser]=$!
done
status=0
for parser in "${parsers[@]}"; do
  wait "${runs[$parser]}" || status=1
  echo "$parser: $(tail -n 1 "$parser.log") (build/fuzz/$parser.log)"
done
exit "$status"
