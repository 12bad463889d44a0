#!/usr/bin/env bash
# Checks format and lint: of the given C++ files and their folders, or else of everything.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
source python/environment.sh

install_packages "${build_packages[@]}" "${test_packages[@]}" clang-format clang-tidy git shellcheck
install_python_environment
# A compilation database of its own, since clang-tidy cannot read GCC's precompiled headers.
configure build/lint -DCLVET_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DCMAKE_UNITY_BUILD=ON \
  "${with_python[@]}"
cp tests/.clang-tidy build/lint/tests/
if (($# > 0)); then
  files=("$@")
else
  mapfile -t files < <(git ls-files '*.cpp' '*.hpp')
  git ls-files '*.sh' .ci/run | xargs shellcheck --external-sources --check-sourced
  "$python_environment/bin/ruff" format --check --quiet
  "$python_environment/bin/ruff" check --quiet
  "$python_environment/bin/mypy" --no-error-summary
fi
clang-format --dry-run --Werror "${files[@]}"

# Most of clang-tidy's time goes to library headers, so it reads each unit of the unity build once.
# Some checks look only at the main file, so a unit gets the text of its files, not their #includes.
declare -A unit_of
while read -r unit; do
  mapfile -t members < <(sed -n 's/^#include "\(.*\)"$/\1/p' "$unit")
  awk 'FNR == 1 { print "#line 1 \"" FILENAME "\"" } 1' "${members[@]}" >"$unit"
  for member in "${members[@]}"; do
    unit_of[${member#"$PWD/"}]=$unit
  done
done < <(sed -n 's/^ *"file": "\(.*\/Unity\/.*\)",\?$/\1/p' build/lint/compile_commands.json)

# clang-tidy ignores #line, so this turns a place in the unit back into a place in its file.
tidy() {
  set -o pipefail
  # A file may include a header from its own folder, which is not the unit's.
  local folders
  mapfile -t folders < <(sed -n 's|^#line 1 "\(.*\)/.*"$|--extra-arg=-iquote\1|p' "$1" | sort -u)
  clang-tidy -p build/lint --quiet "${folders[@]}" --extra-arg=-fno-caret-diagnostics \
    --extra-arg=-Wno-unknown-warning-option "$1" |
    awk -F: -v OFS=: -v unit="$1" '
      NR == FNR && sub(/^#line 1 /, "") { file = substr($0, 2, length - 2); start = FNR }
      NR == FNR { if (file) place[FNR] = file ":" FNR - start; next }
      $1 == unit && $2 in place { $2 = place[$2]; sub(/^[^:]*:/, "") }
      1' "$1" -
}
export -f tidy

# The largest start first, so that none is left to run alone at the end.
# shellcheck disable=SC2016
for file in "${files[@]}"; do
  if [[ $file == *.cpp ]]; then
    echo "${unit_of[$file]:-$file}"
  fi
done | sort -u | xargs -r -d '\n' ls -S | xargs -r -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy "$1"' -
echo "Format and lint are clean."
