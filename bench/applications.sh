#!/usr/bin/env bash
# Runs Debian's builds of eight applications, and two programs of our own, with and without the recorder. It prints the table of
# docs/recording.md, and checks the names in each plan with applications/names.py.
# It fails if a run fails, gives another result, or has an unmatched message. Recorded and plain runs take turns, in changing order.
#
#   [RUNS=10] [SAMPLER=timer] bench/applications.sh [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
runs=${RUNS:-10}
names=("$@")
((${#names[@]})) || names=(lammps gromacs petsc nwchem hpcc espresso mpi4py pigz particles waves)

source bench/applications/common.sh

# timed [RECORDER...] runs the command, checks its result, and sets the seconds of the program and of the whole.
timed() {
  local began=$EPOCHREALTIME
  # shellcheck disable=SC2016
  "$@" bash -c 'began=$EPOCHREALTIME; "$@" || exit; echo "$began $EPOCHREALTIME" >times' bash "${command[@]}" >output 2>errors ||
    fail "the run failed"
  seconds=$(awk -v began="$began" -v ended="$EPOCHREALTIME" '{ print $2 - $1, ended - began }' times)
  "result_$name" >result || fail "the run gave no result"
  [ -e expected ] || cp result expected
  cmp -s result expected || fail "the result changed: $(diff expected result)"
}

# quantile SHARE EXPRESSION prints a quantile of an expression over the pairs of runs.
quantile() {
  awk "{ print $2 }" pairs | sort -g | awk -v share="$1" '{ value[NR] = $1 } END {
    at = 1 + share * (NR - 1); below = int(at); print value[below] + (at - below) * (value[below + 1] - value[below]) }'
}

echo "| Application | Run | Messages | Overhead | Middle half | With the archive | First advice |"
echo "| --- | ---: | ---: | ---: | ---: | ---: | --- |"
for name in "${names[@]}"; do
  mkdir "$work/$name"
  cd "$work/$name"
  "prepare_$name" >output 2>errors || fail "its input could not be made"
  recorder=("$work/pathtune" record -o trace --sampler "${SAMPLER:-auto}" --)
  timed # The first run sets the result and fills the caches.
  "$work/pathtune" record -o compiled -- true 2>/dev/null
  for run in $(seq "$runs"); do
    rm -rf trace
    ((run % 2)) || { timed && plain=$seconds; }
    timed "${recorder[@]}"
    recorded=$seconds
    ((run % 2 == 0)) || { timed && plain=$seconds; }
    echo "$plain $recorded" >>pairs
    "$work/pathtune" inspect trace >output 2>errors || fail "the trace cannot be read"
    grep -Eq 'Messages unmatched +0$' output || fail "a message is unmatched"
  done
  overhead='100 * ($3 / $1 - 1)'
  advice=$(/usr/bin/python3 "$inputs/names.py" "$work/pathtune" trace 2>errors) || fail "the plan is not fit for a programmer"
  printf '| %s | %.1f s | %s | %.1f%% | %.1f to %.1f%% | %.1f%% | `%s` |\n' "$name" "$(quantile 0.5 '$1')" \
    "$(awk '/Messages matched/ { print $3 }' output)" "$(quantile 0.5 "$overhead")" "$(quantile 0.25 "$overhead")" \
    "$(quantile 0.75 "$overhead")" "$(quantile 0.5 '100 * ($4 / $2 - 1)')" "$advice"
done
