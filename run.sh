#!/usr/bin/env bash
# Installs what is missing, builds clvet, checks and times the default device, and writes a report.
# The status is 0 once the report is written, with findings or without.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

if (($# > 0)); then
  echo "usage: ./run.sh    (set CLVET_DEVICE to choose a device)" >&2
  exit 2
fi

# Test files find races and stray reads with Oclgrind.
install_packages "${build_packages[@]}" oclgrind
configure build
cmake --build build --parallel "$(nproc)"
if ! build/clvet devices; then
  install_packages pocl-opencl-icd
  build/clvet devices
fi

# Each run has a folder of its own, so that none overwrites another.
mkdir -p results
folder=$(mktemp -d "results/$(date +%Y%m%d-%H%M%S)-XXX")
chmod --reference=results "$folder"

# report NAME COMMAND SELECTOR...
report() {
  local status=0
  echo
  build/clvet "${@:2}" --results "$folder/$1.jsonl" | tee -a "$folder/report.txt" || status=$?
  if ((status > 1)); then
    exit "$status"
  fi
}

# All of the other suites would take too long to compile, so these stand for them.
# shellcheck disable=SC2054
built_ins=(
  builtin/sin,sinpi,exp,log,pow,tgamma,lgamma_r,fract,normalize/type=float/inputs=random,special,subnormal,zeros
  builtin/add_sat,mad_sat/type=int,long
  builtin/convert/from=float/to=int,uint/inputs=random,special,subnormal
  builtin/get_global_id,get_local_size,atomic_add
)
report check check image "${built_ins[@]}" \
  color/rgba2gray,bgr2hsv,yuv2bgr_nv12/depth=8u blas/axpy,gemm/type=f32
report compiler check compiler/pattern/opt=on "compiler/random/opt=on/kernel=$(seq -s, 1 19)" --reduce 10
report bench bench color/rgba2gray/depth=8u
build/clvet report "$folder"/{check,compiler,bench}.jsonl --html "$folder/report.html" >/dev/null || (($? == 1))
printf '\nThe report, with its text and every record beside it, is %s\n' "$PWD/$folder/report.html"
