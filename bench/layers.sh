#!/usr/bin/env bash
# bench/layers.sh OUT scored|tuning [BENCH-OPTION...]: times `auto` on that half of the dense layers
# and on the linear layers, then cuDNN and cuBLASLt, and prints the targets. Name one device, and
# leave it otherwise idle.
set -euo pipefail
usage='usage: bench/layers.sh OUT scored|tuning [BENCH-OPTION...]'
here=$(dirname "$0")
out=${1:?$usage}
dense=$here/layers/${2:?$usage}.txt
shift 2

cases() {
    "$here/../build/qconform" list --every-layout --shapes "$@"
}

mkdir -p "$out"
for batch in 1 32; do
    cases "$dense" --mb "$batch" 'conv.auto.4c-4c.*'
done >"$out/dense.txt"
cases "$here/layers/linear.txt" 'linear.auto.4w-4w.*' >"$out/linear.txt"
nibbles=u4w.group128.f16scales.f16out
cases "$here/layers/vector.txt" 'linear.auto.4w-4w.*' --shape-options "$nibbles.f16in" \
    --shape-options "$nibbles.sym.rowscales.dynamic" >"$out/vector.txt"

"$here/../build/qconform" bench --caselist "$out/dense.txt" --caselist "$out/linear.txt" \
    --caselist "$out/vector.txt" --out "$out" "$@" >&2
python3 "$here/cudnn.py" <(cut -d. -f4 "$out/dense.txt") >"$out/cudnn.json"
python3 "$here/cublaslt.py" <(cut -d. -f4 "$out/linear.txt") >"$out/cublaslt.json"
python3 "$here/layer_targets.py" "$out"
