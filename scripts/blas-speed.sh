#!/usr/bin/env bash
# Measures the tables of docs/blas-speed.md, and prints them.
set -euo pipefail

if (($# < 2)) || [[ $1 != cpu && $1 != gpu ]]; then
  cat >&2 <<'END'
usage: scripts/blas-speed.sh cpu|gpu FOLDER [TABLE...] [-- OPTION...]
Each table's results and page go to FOLDER, and each OPTION to `clvet bench`.
The tables are: targets, families, and for a GPU portable and sizes. By default, all.
CLVET, CLBLAST and NATIVE may name the program, the CLBlast, and the CBLAS or cuBLAS to use.
END
  exit 2
fi
device=$1
folder=$2
shift 2
tables=()
while (($# > 0)) && [[ $1 != -- ]]; do
  tables+=("$1")
  shift
done
options=("${@:2}")
clvet=${CLVET:-$(dirname "$0")/../build/clvet}
clblast=clblast${CLBLAST:+:$CLBLAST}
native=$([[ $device == cpu ]] && echo cblas || echo cublas)${NATIVE:+:$NATIVE}

# bench TABLE IMPLEMENTATIONS SELECTOR...
bench() {
  echo "== $1"
  "$clvet" bench "${@:3}" --device "$device" --impl "$2" "${options[@]}" \
    --results "$folder/$1.jsonl" --html "$folder/$1.html" || status=$?
}

level1=blas/swap,scal,copy,axpy,dot,nrm2,asum,sum,amax,had,axpy_batched/type=f32
level2=blas/gemv,gbmv,symv,sbmv,spmv,trmv,tbmv,tpmv,trsv,ger,syr,spr,syr2,spr2,omatcopy/type=f32
level3=blas/gemm,symm,syrk,syr2k,trmm,trsm/type=f32
batched=blas/gemm_batched,gemm_strided_batched/type=f32/batches=32/size=256
windows=blas/im2col,col2im,convgemm/type=f32/size=256

cpu_targets() {
  bench targets "clvet,$native,$clblast" blas/gemm/type=f32,f64,c32/size=1024 \
    blas/trsm/type=f32/size=1024 blas/gemv/type=f32/trans=n,t/size=8192 \
    blas/dot/type=f32/size=67108864
}

cpu_families() {
  bench families "clvet,$clblast" $level1/size=4194304 $level2/size=2048 $level3/size=512 \
    $batched $windows
}

gpu_targets() {
  bench targets "clvet,$native" blas/gemm/size=4096 blas/gemm/type=f32/trans=nt,tn,tt/size=4096 \
    blas/gemm/type=f32/size=256,1000,4097,8192x8192x64,64x64x65536 \
    blas/gemm_strided_batched/type=f32/batches=1000/size=64 \
    blas/syrk,symm,trmm,trsm/type=f32/size=4096
}

gpu_portable() {
  CLVET_BLAS_PATH=gpu bench portable "clvet,$native" blas/gemm/type=f32/size=4096 \
    blas/gemv/type=f32/trans=n,t/size=8192 blas/axpy,dot,nrm2/type=f32/size=67108864
}

gpu_families() {
  CLVET_BLAS_PATH=gpu bench families "clvet,$clblast" $level1/size=4194304 $level2/size=4096 \
    $level3/size=2048 $batched $windows
}

gpu_sizes() {
  bench sizes "clvet,$native,$clblast" blas/gemm/type=f32,f64/size=128,256,512,1024,2048,4096
}

if ((${#tables[@]} == 0)); then
  mapfile -t tables < <(compgen -A function "${device}_" | cut -d _ -f 2)
fi
for table in "${tables[@]}"; do
  if ! declare -F "${device}_$table" >/dev/null; then
    echo "There is no table '$table' for a $device." >&2
    exit 2
  fi
done
mkdir -p "$folder"
status=0
for table in "${tables[@]}"; do
  "${device}_$table"
done
exit $status
