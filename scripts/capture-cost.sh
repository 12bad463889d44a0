#!/usr/bin/env bash
# Times small launches with and without `clvet capture`, in alternating runs on the first device.
# usage: scripts/capture-cost.sh [LAUNCHES [ROUNDS]]
set -euo pipefail
cd "$(dirname "$0")/.."
launches=${1:-100000}
rounds=${2:-15}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cc -O2 tests/capture/program.c -o "$folder/program" -lOpenCL -lpthread

for ((round = 0; round < rounds; ++round)); do
  "$folder/program" many "$launches" >>"$folder/plain"
  build/clvet capture -o "$folder/$round" -- "$folder/program" many "$launches" \
    >>"$folder/captured" 2>/dev/null
done
median() {
  cut -d ' ' -f "$2" "$folder/$1" | sort -n | sed -n "$(((rounds + 1) / 2))p"
}
for kind in plain captured; do
  printf '%-9s %s us of wall time and %s us of CPU time a launch; peak %s KiB (medians)\n' \
    "$kind" "$(median "$kind" 1)" "$(median "$kind" 2)" "$(median "$kind" 3)"
done
