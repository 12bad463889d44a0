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
for kind in plain captured; do
  sort -n "$folder/$kind" | awk -v kind="$kind" -v middle=$(((rounds + 1) / 2)) '
    NR == 1 { least = $1 }
    NR == middle { printf "%-9s median %s us a launch, least %s; peak %s KiB\n", kind, $1, least, $2 }'
done
