#!/usr/bin/env bash
# Runs the workflow, takes the advice, makes that rule faster, runs it again, and fails if the gain is over 5 points off.
# It needs Snakemake and jq (Debian: snakemake, jq). Arguments go to `pathtune advise`; CORES defaults to 3.
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$example/../.." -o "$work/pathtune" ./cmd/pathtune

run() {
  snakemake --snakefile "$example/Snakefile" --directory "$work/$1" --cores "${CORES:-3}" "${@:2}" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
}

run before
advice=$("$work/pathtune" advise "$work/before" --top 1 --format json "$@")
mapfile -t changes < <(jq -r '.recommendations[] | "\(.type)=\(.improvement)"' <<<"$advice")
run after --config "${changes[@]}"
after=$("$work/pathtune" inspect "$work/after" --format json | jq .measured)

jq -r --argjson after "$after" --arg changes "${changes[*]}" '
  def rounded: . * 100 | round / 100;
  (100 * (.predicted - $after) / .measured | fabs) as $points
  | "\($changes): \(.measured | rounded) s before, \(.predicted | rounded) s predicted, \($after | rounded) s measured, \($points | rounded) points off",
    if $points > 5 then "that is over 5 points\n" | halt_error(1) else empty end' <<<"$advice"
