#!/usr/bin/env bash
# Compares `pathtune report` with `pathtune advise`, on generated runs and on any inputs that are named.
# It needs GNU time. Each figure is the median of five runs, taken in turns.
set -euo pipefail
inputs=()
for input; do inputs+=("$(realpath "$input")"); done
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune

source bench/wfformat.sh
generate 9000 1 >"$work/layers-9000.json"
generate 100000 1 >"$work/layers-100000.json"
generate 100000 0 >"$work/inferred-100000.json"
# Chains of four tasks, with no limit on cores. Advice is quickest here, so the page weighs most.
awk 'BEGIN {
  srand(1); print "id,type,duration,parents"
  for (i = 0; i < 100000; i++) printf "t%d,step%d,%.3f,%s\n", i, i % 4, (1 + i % 4) * (0.5 + rand()), i % 4 ? "t" (i - 1) : ""
}' >"$work/chains-100000.csv"
"$work/pathtune" generate mpi --tasks 1000000 --types 200 -o "$work/mpi-1000000" 2>/dev/null

median() { sort -g "$work/$1.times" | sed -n 3p; }
timed() { /usr/bin/time -a -o "$work/$1.times" -f %e "$work/pathtune" "$@" >/dev/null 2>&1; }

for input in "$work"/*0.json "$work"/*.csv "$work"/mpi-* "${inputs[@]}"; do
  rm -f "$work"/*.times
  for _ in 1 2 3 4 5; do
    timed advise "$input"
    timed report "$input" -o "$work/page.html"
  done
  echo "$(basename "$input") $(median advise) $(median report) $(wc -c <"$work/page.html")" |
    awk '{ printf "%-24s advise %5.2f s, report %5.2f s, %.1f times; %.1f MB\n", $1, $2, $3, $3 / $2, $4 / 1e6 }'
done
