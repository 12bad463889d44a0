#!/usr/bin/env bash
# Installs what is missing, builds clvet and runs its tests. --release adds the slow ones.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

case "$*" in
  "") selection=(--exclude-regex '^Release') ;;
  --release) selection=() ;;
  *)
    echo "usage: ./test.sh [--release]" >&2
    exit 2
    ;;
esac

install_packages "${build_packages[@]}" "${test_packages[@]}"

# Two of the drivers that the slow tests use are not in Debian.
export CLVET_TEST_DRIVERS=${CLVET_TEST_DRIVERS:-$PWD/build/drivers}
if [[ $* == --release ]]; then
  install_packages "${release_packages[@]}"
  for package in pocl-cpu intel-opencl-rt; do
    if [[ ! -d $CLVET_TEST_DRIVERS/$package ]] && command -v micromamba >/dev/null; then
      micromamba create -y -q -p "$CLVET_TEST_DRIVERS/$package" -c conda-forge "$package"
    fi
  done
  if [[ ! -d build/pyclblast/source ]]; then
    install_pyclblast "$PWD/build/pyclblast"
  fi
fi

configure build -DCLVET_TESTS=ON -DCLVET_WERROR=ON
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "${selection[@]}"
