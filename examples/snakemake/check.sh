#!/usr/bin/env bash
# Holds predictions against real re-runs, and fails if one is off by too many points of the run before. It takes five minutes.
#   - Snakefile is limited by cores. The advised rule is made faster: 5 points.
#   - memory.smk is limited by memory, and has a checkpoint. The advised rules are made faster: 2 points.
#   - memory.smk again, unchanged but under the exported profile: 3 points.
# It needs Snakemake and jq (Debian: snakemake, jq). Arguments go to the first `pathtune advise`; CORES, for that run, defaults to 3.
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pathtune=$work/pathtune
go build -C "$example/../.." -o "$pathtune" ./cmd/pathtune

# run SNAKEFILE FOLDER [FLAG...]
run() {
  snakemake --snakefile "$example/$1" --directory "$work/$2" "${@:3}" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
}

measured() {
  "$pathtune" inspect "$work/$1" --format json | jq .measured
}

# compare CHANGE FOLDER_BEFORE PREDICTED FOLDER_AFTER POINTS
compare() {
  jq -nr --arg change "$1" --argjson before "$(measured "$2")" --argjson predicted "$3" --argjson after "$(measured "$4")" \
    --argjson most "$5" '
    def rounded: . * 100 | round / 100;
    (100 * ($predicted - $after) / $before | fabs) as $points
    | "\($change): \($before | rounded) s before, \($predicted | rounded) s predicted, \($after | rounded) s measured, "
        + "\($points | rounded) points off",
      if $points > $most then "that is over \($most) points\n" | halt_error(1) else empty end'
}

# check_advice ADVICE SNAKEFILE FOLDER POINTS [FLAG...]
check_advice() {
  local changes
  mapfile -t changes < <(jq -r '.recommendations[] | "\(.type)=\(.improvement)"' <<<"$1")
  run "$2" "$3-tuned" "${@:5}" --config "${changes[@]}"
  compare "$2, ${changes[*]}" "$3" "$(jq .predicted <<<"$1")" "$3-tuned" "$4"
}

cores=(--cores "${CORES:-3}")
run Snakefile cores "${cores[@]}"
advice=$("$pathtune" advise "$work/cores" --top 1 --format json "$@")
check_advice "$advice" Snakefile cores 5 "${cores[@]}"

limits=(--cores 6 --resources mem_mb=8000)
run memory.smk memory "${limits[@]}"
advice=$("$pathtune" advise "$work/memory" --top 3 --format json)
check_advice "$advice" memory.smk memory 2 "${limits[@]}"

# The profile holds the cores and the limit too, so it is all that this run gets.
mkdir "$work/profile"
"$pathtune" export "$work/memory" --to snakemake-profile -o "$work/profile/config.yaml"
predicted=$(sed -nE 's/^# Predicted time: ([0-9.]+) s with .*/\1/p' "$work/profile/config.yaml")
run memory.smk memory-profiled --profile "$work/profile"
compare "memory.smk, the profile" memory "${predicted:?the profile has no predicted time in seconds}" memory-profiled 3
