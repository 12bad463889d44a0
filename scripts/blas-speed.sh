#!/usr/bin/env bash
# Measures the tables of docs/blas-speed.md, and prints them.
set -euo pipefail

usage() {
  cat >&2 <<'END'
usage: scripts/blas-speed.sh cpu|gpu FOLDER [TABLE...] [-- OPTION...]
Each table's results and page go to FOLDER, and each OPTION to `clvet bench`.
The tables are targets and families, and for a GPU also shapes, unaligned, thin, portable and sizes.
By default, all.
CLVET, CLBLAST and NATIVE may name the program, the CLBlast, and the CBLAS or cuBLAS to use.
END
  exit 2
}

case ${1:-} in
  cpu) all=(targets families) native=cblas ;;
  gpu) all=(shapes unaligned thin targets families portable sizes) native=cublas ;;
  *) usage ;;
esac
(($# >= 2)) || usage
device=$1
folder=$2
shift 2
tables=()
while (($# > 0)) && [[ $1 != -- ]]; do
  [[ " ${all[*]} " == *" $1 "* ]] || usage
  tables+=("$1")
  shift
done
options=("${@:2}")
native+=${NATIVE:+:$NATIVE}
clblast=clblast${CLBLAST:+:$CLBLAST}

# bench IMPLEMENTATIONS SELECTOR...
bench() {
  "${CLVET:-$(dirname "$0")/../build/clvet}" bench "${@:2}" --device "$device" --impl "$1" \
    "${options[@]}" --results "$folder/$table.jsonl" --html "$folder/$table.html" || status=$?
}

# families LEVEL_2_SIZE LEVEL_3_SIZE
families() {
  bench "clvet,$clblast" \
    blas/swap,scal,copy,axpy,dot,nrm2,asum,sum,amax,had,axpy_batched/type=f32/size=4194304 \
    "blas/gemv,gbmv,symv,sbmv,spmv,trmv,tbmv,tpmv,trsv/type=f32/size=$1" \
    "blas/ger,syr,spr,syr2,spr2,omatcopy/type=f32/size=$1" \
    "blas/gemm,symm,syrk,syr2k,trmm,trsm/type=f32/size=$2" \
    blas/gemm_batched,gemm_strided_batched/type=f32/batches=32/size=256 \
    blas/im2col,col2im,convgemm/type=f32/size=256
}

mkdir -p "$folder"
status=0
((${#tables[@]} > 0)) || tables=("${all[@]}")
for table in "${tables[@]}"; do
  echo "== $table"
  case $device/$table in
    cpu/targets)
      bench "clvet,$native,$clblast" blas/gemm/type=f32,f64,c32/size=1024 \
        blas/trsm/type=f32/size=1024 blas/gemv/type=f32/trans=n,t/size=8192 \
        blas/gemm/type=f32/trans=nn,tn/size=8192x1x8192 blas/dot/type=f32/size=67108864
      ;;
    cpu/families) families 2048 512 ;;
    gpu/shapes) bench "clvet,$native" blas/shapes ;;
    gpu/unaligned)
      batches=blas/gemm_strided_batched/type=f16
      bench "clvet,$native" blas/gemm/type=f16/trans=nn/size=197,300,500,700,1001,3001 \
        blas/gemm/type=f16/trans=nn/size=301x301x1001,769x77x3073,101x101x10001 \
        blas/gemm/type=f16/trans=tn/size=1500x1500x64,1000x100x1001,3001x101x769,65x65x30001 \
        blas/gemm/type=f16/trans=nt/size=1001x1001x100 \
        "$batches/trans=tn/batches=32/size=197x197x64,577x577x64,1500x1500x64,257x257x80" \
        "$batches/trans=nn/batches=32/size=64x197x197,64x77x77,64x577x577,64x1500x1500" \
        "$batches/trans=nn/batches=32/size=80x257x257,40x4096x77" \
        "$batches/trans=tn/batches=1000/size=49x49x32" \
        "$batches/trans=nn/batches=1000/size=32x49x49" \
        blas/gemv/type=f32,f64/trans=n/size=1001,3001,7001
      ;;
    gpu/thin)
      CLVET_BLAS_PATH=gpu bench "clvet,$native" \
        blas/shapes/size=14336x1x4096,4096x1x14336,4096x1x4096,11008x4x4096,4096x8x4096 \
        blas/shapes/size=14336x8x4096,3072x8x768,3072x1x768,11008x8x4096
      ;;
    gpu/targets)
      bench "clvet,$native" blas/gemm/type=c32,c64,f16_f16_f32/size=4096 \
        blas/gemm/type=f32/trans=nt,tn,tt/size=4096 \
        blas/gemm/type=f32/size=256,1000,4097,8192x8192x64,64x64x65536 \
        blas/gemm_strided_batched/type=f32/batches=1000/size=64 \
        blas/syrk,symm,trmm,trsm/type=f32/size=4096
      ;;
    gpu/families) CLVET_BLAS_PATH=gpu families 4096 2048 ;;
    gpu/portable)
      CLVET_BLAS_PATH=gpu bench "clvet,$native" blas/gemm/type=f32/size=4096 \
        blas/gemv/type=f32/trans=n,t/size=8192 blas/axpy,dot,nrm2/type=f32/size=67108864
      ;;
    gpu/sizes)
      bench "clvet,$native,$clblast" blas/gemm/type=f32,f64/size=128,256,512,1024,2048,4096
      ;;
  esac
done
exit "$status"
