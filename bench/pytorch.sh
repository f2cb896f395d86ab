#!/usr/bin/env bash
# Lets the whole of `advise` on a generated trace of PyTorch take turns with Python's json.load, which only reads it, and prints
# the row of docs/performance.md. Python needs about five times the file's size in memory.
#
#   [ROUNDS=3] [MEGABYTES=1000] bench/pytorch.sh
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-3}
source bench/install.sh
install_packages python3 time
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
length=$(/usr/bin/python3 bench/pytorch/generate.py "$work/trace.json" "${MEGABYTES:-1000}")

for _ in $(seq "$rounds"); do
  env time -a -o "$work/python" -f '%e %M' /usr/bin/python3 -c 'import json, os, sys; json.load(open(sys.argv[1])); os._exit(0)' "$work/trace.json"
  env time -a -o "$work/advise" -f '%e %M' "$work/pathtune" advise "$work/trace.json" --format json >"$work/plan.json"
done
makespan=$(sed -n 's/^  "makespan": \(.*\),$/\1/p' "$work/plan.json")
awk "BEGIN { exit ($makespan / $length - 1) ^ 2 > 1e-12 }" || {
  echo "the run of $length s is replayed in $makespan s" >&2
  exit 1
}

# median FILE COLUMN
median() { cut -d ' ' -f "$2" "$work/$1" | sort -g | sed -n "$(((rounds + 1) / 2))p"; }
echo "| File | json.load | advise | Ratio | Its memory | Of the file's size |"
echo "| ---: | ---: | ---: | ---: | ---: | ---: |"
awk -v bytes="$(wc -c <"$work/trace.json")" -v python="$(median python 1)" -v advise="$(median advise 1)" -v kib="$(median advise 2)" \
  'BEGIN { printf "| %.0f MB | %.1f s | %.1f s | %.2f | %.0f MB | %.0f%% |\n",
    bytes / 1e6, python, advise, advise / python, kib * 1024 / 1e6, 100 * kib * 1024 / bytes }'
