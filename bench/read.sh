#!/usr/bin/env bash
# Times the whole of `pathtune advise` beside `otf2-print --silent`, which only reads, and measures its peak memory.
#
#   bench/read.sh [TRACE_FOLDER]
#
# It always measures a generated trace with 200 functions, and the given one too. Needs otf2-print and GNU time.
set -euo pipefail
given=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-11}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune

# timed FILE COMMAND... appends the command's wall seconds and peak KiB to FILE.
timed() { env time -a -o "$1" -f '%e %M' "${@:2}" >/dev/null 2>&1; }
median() { cut -d' ' -f"$2" "$1" | sort -n | sed -n "$(((rounds + 1) / 2))p"; }
key() { sed -n "s/^  \"$1\": \([^,]*\),*$/\1/p"; }

# compare NAME FOLDER FLAGS... lets the two programs take turns, so that both see the same load on the machine.
compare() {
  local events sweeps
  events=$("$work/pathtune" inspect "$2" --format json 2>/dev/null | key events)
  sweeps=$("$work/pathtune" advise "${@:2}" --format json 2>/dev/null | key sweeps)
  rm -f "$work/peer" "$work/ours"
  for _ in $(seq "$rounds"); do
    timed "$work/peer" otf2-print --silent "$2"/*.otf2
    timed "$work/ours" "$work/pathtune" advise "${@:2}"
  done
  awk -v name="$1" -v events="$events" -v sweeps="$sweeps" -v peer="$(median "$work/peer" 1)" -v ours="$(median "$work/ours" 1)" \
    -v peak="$(cut -d' ' -f2 "$work/ours" | sort -n | tail -n 1)" \
    'BEGIN { printf "| %s | %d | %.2f s | %.2f s | %.2f | %.1f | %d |\n", name, events, peer, ours, ours / peer, peak * 1024 / events, sweeps }'
}

echo "| Trace | Events | otf2-print | advise | Ratio | Peak bytes an event | Sweeps |"
echo "| --- | ---: | ---: | ---: | ---: | ---: | ---: |"
[ -z "$given" ] || compare "$(basename "$given")" "$given"
"$work/pathtune" generate mpi --tasks 1000000 --types 200 -o "$work/generated"
for top in 3 5 20 all; do
  compare "generated, \`--top $top\`" "$work/generated" --top "$top"
done
