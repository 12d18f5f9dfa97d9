#!/usr/bin/env bash
# bench/kernels.sh OUT [BENCH-OPTION...]: times the conv kernels and then cuDNN on bench/shapes.txt,
# and prints the targets. Name one device, and leave it otherwise idle.
set -euo pipefail
here=$(dirname "$0")
out=${1:?usage: bench/kernels.sh OUT [BENCH-OPTION...]}
shift

"$here/../build/qconform" bench --shapes "$here/shapes.txt" --every-layout --out "$out" "$@" \
    conv.{auto,implicit-dot,sliding-dot,'*-coop'}.4c-4c.'*' \
    'conv.*.nchw-4c.mb2*' 'fconv.*.mb2*' >&2
python3 "$here/cudnn.py" "$here/shapes.txt" >"$out/cudnn.json"
python3 "$here/targets.py" "$out"
