#!/usr/bin/env bash
# Compares `pathtune advise` on WfFormat files of 100,000 and 1,000,000 tasks, with declared edges and with inferred ones.
# Its peer only reads the same file and has encoding/json validate it.
# It needs GNU time and jq. Each figure is the median of three runs, taken in turns.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune

cat >"$work/validate.go" <<'EOF'
package main

import (
	"encoding/json"
	"os"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil || !json.Valid(text) {
		os.Exit(1)
	}
}
EOF
go build -o "$work/validate" "$work/validate.go"

source bench/wfformat.sh

median() { cut -d' ' -f"$1" "$2" | sort -g | sed -n 2p; }

# timed NAME COMMAND... adds a line with the seconds, the kilobytes and the seconds of user CPU time.
timed() { /usr/bin/time -a -o "$work/$1.times" -f '%e %M %U' "${@:2}" >/dev/null 2>&1; }

for declared in 1 0; do
  rm -f "$work"/*.times
  for n in 100000 1000000; do generate $n $declared >"$work/$n.json"; done
  for _ in 1 2 3; do
    for n in 100000 1000000; do
      timed "advise$n" "$work/pathtune" advise "$work/$n.json" --time-limit 10m
      timed "validate$n" "$work/validate" "$work/$n.json"
    done
  done
  for n in 100000 1000000; do
    edges=$("$work/pathtune" inspect "$work/$n.json" --format json 2>/dev/null | jq .edges)
    advise=$work/advise$n.times validate=$work/validate$n.times
    echo "$n $(median 1 "$advise") $(median 2 "$advise") $edges $(median 1 "$validate") $(median 3 "$advise") $(median 3 "$validate")"
  done | awk -v declared=$declared '
    { printf "%s edges, %7d tasks: %5.2f s, %4d MB, %7d edges\n", declared ? "declared" : "inferred", $1, $2, $3 / 1024, $4 }
    { printf "  %.1f times the %.2f s of validating; in user CPU time %.1f times, %.2f s against %.2f s\n", $2 / $5, $5, $6 / $7, $6, $7 }
    NR == 2 { printf "  ratios of the two sizes: time %.1f, memory %.1f, edges %.1f\n", $2 / time, $3 / memory, $4 / edges }
    { time = $2; memory = $3; edges = $4 }'
done
