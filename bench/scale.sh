#!/usr/bin/env bash
# Measures how the time and memory of `pathtune advise` grow with the trace, with at most 256 open files.
#
#   bench/scale.sh
#
# Needs GNU time, 2 GB of disk and 3 GB of memory.
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-7}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
ulimit -n 256

sizes=(64x1000000 64x10000000 4096x1000000) # ranks x tasks
for size in "${sizes[@]}"; do
  "$work/pathtune" generate mpi --ranks "${size%x*}" --tasks "${size#*x}" --types 200 -o "$work/$size"
done
sync
# The sizes take turns, so that all see the same load on the machine.
for _ in $(seq "$rounds"); do
  for size in "${sizes[@]}"; do
    env time -a -o "$work/$size.times" -f '%e %M' "$work/pathtune" advise "$work/$size" >/dev/null
  done
done

median() { cut -d' ' -f"$2" "$work/$1.times" | sort -n | sed -n "$(((rounds + 1) / 2))p"; }

echo "| Ranks | Events | advise | Peak memory | Bytes an event |"
echo "| ---: | ---: | ---: | ---: | ---: |"
for size in "${sizes[@]}"; do
  events=$("$work/pathtune" inspect "$work/$size" --format json | sed -n 's/^  "events": \([0-9]*\),$/\1/p')
  awk -v ranks="${size%x*}" -v events="$events" -v seconds="$(median "$size" 1)" -v peak="$(median "$size" 2)" \
    'BEGIN { printf "| %d | %d | %.2f s | %.0f MB | %.1f |\n", ranks, events, seconds, peak * 1024 / 1e6, peak * 1024 / events }'
done
