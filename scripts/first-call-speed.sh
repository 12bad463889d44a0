#!/usr/bin/env bash
# Measures the table of docs/kernel-cache.md on the first device of the first platform, with the
# driver's own cache off. Each figure is the least of ROUNDS processes.
set -euo pipefail

if (($# < 2)); then
  echo "usage: scripts/first-call-speed.sh gemm|axpy|color SIZE [ROUNDS [LATER_CALLS]]" >&2
  exit 2
fi
call=("$(dirname "$0")/../build/tests/first_call" "$1" "$2" "${4:-20}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export POCL_KERNEL_CACHE=0 POCL_CACHE_DIR=$folder/pocl MESA_SHADER_CACHE_DISABLE=true
export CUDA_CACHE_DISABLE=1

for ((round = 0; round < ${3:-3}; ++round)); do
  export CLVET_CACHE_DIR=$folder/$round
  CLVET_CACHE=0 "${call[@]}" | sed 's/^/off /'
  CLVET_CACHE=1 "${call[@]}" | sed 's/^/empty /'
  CLVET_CACHE=1 "${call[@]}" | sed 's/^/filled /'
done | awk '
  { for (i = 3; i <= NF; ++i) if (!(($1, i) in least) || $i < least[$1, i]) least[$1, i] = $i }
  END {
    print "cache   first call: wall s, CPU s   fastest call: wall ms, CPU ms"
    split("off empty filled", states)
    for (s = 1; s <= 3; ++s) {
      state = states[s]
      printf "%-6s %20.3f %6.3f %23.3f %7.3f\n", state, least[state, 5], least[state, 6],
        1000 * least[state, 8], 1000 * least[state, 9]
    }
  }'
