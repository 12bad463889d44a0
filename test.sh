#!/usr/bin/env bash
# Installs what is missing, builds clvet and runs its tests. --release adds the slow ones, --sanitize
# runs them under AddressSanitizer and UBSan, and --only takes those whose names match.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh
source python/environment.sh

release=false
sanitize=OFF
folder=build
only=.
while (($# > 0)); do
  case $1 in
    --release) release=true ;;
    --sanitize) sanitize=ON folder=build/sanitize ;;
    --only) only=${2:?--only needs a regular expression} && shift ;;
    *)
      echo "usage: ./test.sh [--release] [--sanitize] [--only REGEX]" >&2
      exit 2
      ;;
  esac
  shift
done

install_packages "${build_packages[@]}" "${test_packages[@]}"

# Two of the drivers that the slow tests use are not in Debian.
export CLVET_TEST_DRIVERS=${CLVET_TEST_DRIVERS:-$PWD/build/drivers}
selection=(--exclude-regex '^Release')
if $release; then
  selection=()
  install_packages "${release_packages[@]}"
  for package in pocl-cpu intel-opencl-rt; do
    if [[ ! -d $CLVET_TEST_DRIVERS/$package ]] && command -v micromamba >/dev/null; then
      micromamba create -y -q -p "$CLVET_TEST_DRIVERS/$package" -c conda-forge "$package"
    fi
  done
  if [[ ! -d $folder/pyclblast/source ]]; then
    install_pyclblast "$PWD/$folder/pyclblast"
  fi
fi

# Python cannot load a module that needs the sanitizers' runtime.
python_options=(-DCLVET_PYTHON=OFF)
if [[ $sanitize == OFF ]] && install_python_environment; then
  python_options=("${with_python[@]}")
fi

configure "$folder" -DCLVET_TESTS=ON -DCLVET_WERROR=ON -DCLVET_SANITIZE="$sanitize" \
  "${python_options[@]}"
cmake --build "$folder" --parallel "$(nproc)"
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --tests-regex "$only" "${selection[@]}"

# The usual build compiles each folder as one unit, which would hide a missing #include.
if $release && [[ $only == . ]]; then
  configure build/apart -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=OFF \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON "${python_options[@]}"
  cmake --build build/apart --parallel "$(nproc)"
fi
