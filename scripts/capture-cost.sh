#!/usr/bin/env bash
# Times small launches with and without `clvet capture`, in alternating runs on the first device.
# usage: scripts/capture-cost.sh [LAUNCHES [ROUNDS]]
set -euo pipefail
cd "$(dirname "$0")/.."
launches=${1:-100000}
rounds=${2:-61}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cc -O2 tests/capture/program.c -o "$folder/program" -lOpenCL -lpthread

for ((round = 0; round < rounds; ++round)); do
  "$folder/program" many "$launches" >>"$folder/plain"
  build/clvet capture -o "$folder/$round" -- "$folder/program" many "$launches" \
    >>"$folder/captured" 2>/dev/null
done
median() {
  sort -g | sed -n "$(((rounds + 1) / 2))p"
}
names=('' 'wall time of a launch, us' 'CPU time of a launch, us' 'peak memory, KiB')
printf '%-26s %9s %9s  %s\n' 'medians' plain captured 'ratio within a round'
for column in 1 2 3; do
  cut -d ' ' -f "$column" "$folder/plain" >"$folder/one"
  cut -d ' ' -f "$column" "$folder/captured" >"$folder/other"
  printf '%-26s %9s %9s  %.3f\n' "${names[column]}" "$(median <"$folder/one")" \
    "$(median <"$folder/other")" "$(paste "$folder/one" "$folder/other" | awk '{ print $2 / $1 }' | median)"
done
