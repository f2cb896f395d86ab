#!/usr/bin/env bash
# Records a pipeline of four PyTorch ranks over gloo, predicts what faster stages gain, and records it again with those really
# faster. It prints the table of docs/gpu.md. The recording script is in the reference data, and PyTorch comes from conda-forge.
#
#   [ROUNDS=3] [PYTHON=a/python/with/torch] bench/gloo.sh
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-3}
recorder=$PWD/../shared/traces/gpu/gloo/record_gloo.py
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
python=${PYTHON:-$work/torch/bin/python}
[ -x "$python" ] || micromamba create -y -q -p "$work/torch" -c conda-forge pytorch-cpu

# step FOLDER [NAME=FACTOR] records a run, and prints the mean time of its steps in milliseconds.
step() { "$python" "$recorder" pipe 4 "$work/$1" "${@:2}" 2>"$work/errors" | awk '{ print ($2 + $3 + $4 + $5) / 4 }'; }
gain() { "$work/pathtune" whatif "$work/before" --improve "$1" --format json | sed -n 's/^  "gain": \(.*\),$/\1/p'; }

changes=(attend=0.5 mix=0.5 embed=0.8 head=0.8)
for _ in $(seq "$rounds"); do
  before=$(step before)
  for change in "${changes[@]}"; do
    left=$(awk "BEGIN { print 1 - ${change#*=} }")
    echo "$change $before $(step after "${change%=*}=$left") $(gain "$change")" >>"$work/rows"
  done
done

echo "| Change | A step before | Predicted gain | Measured gain | Error, in points |"
echo "| --- | ---: | ---: | ---: | ---: |"
for change in "${changes[@]}"; do
  awk -v change="$change" '$1 == change { before += $2; after += $3; gain += $4; count++ } END {
    split(change, part, "="); predicted = 100 * gain / count; measured = 100 * (1 - after / before)
    printf "| %d%% off `%s` | %.0f ms | %.1f%% | %.1f%% | %+.1f |\n", 100 * part[2], part[1], before / count, predicted, measured, predicted - measured
  }' "$work/rows"
done
