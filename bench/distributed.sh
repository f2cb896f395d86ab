#!/usr/bin/env bash
# Shares traces among 1, 2, 4 and 8 processes, holds the advice to that of one, and measures each process.
# Then it caps the memory so that one process must refuse the generated trace, and has 8 advise on it under that cap.
#
#   bench/distributed.sh [TRACE_FOLDER]
#
# It always takes a generated trace of 100 million events, and the given one too. Needs Open MPI, jq and GNU time.
set -euo pipefail
given=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
source bench/install.sh
install_packages openmpi-bin libopenmpi-dev jq time
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
cd "$work"
export PATHTUNE_CACHE=$work/cache MPICC=mpicc.openmpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
launch=(mpirun.openmpi --oversubscribe --bind-to none)

fail() {
  echo "$1" >&2
  cat errors >&2
  exit 1
}

plan() { jq -c '[.recommendations[] | [.type, (.improvement * 1e4 | round)]]' "$1"; }

# error_of prints how far the prediction in shared.json is from that in alone.json, in percent. It fails if the two do not agree.
error_of() {
  [ "$(plan shared.json)" = "$(plan alone.json)" ] || fail "the plans differ"
  jq -es '(.[0].predicted / .[1].predicted - 1 | fabs) * 100 | select(. < 0.1)' shared.json alone.json || fail "the predictions differ"
}

measure() {
  local events memory_alone error
  events=$(./pathtune inspect "$1" --format json 2>errors | jq .events)
  env time -o usage -f %M ./pathtune advise "$1" --format json >alone.json 2>errors
  memory_alone=$(cat usage)
  "${launch[@]}" -np 1 ./pathtune inspect "$1" --distributed >/dev/null 2>errors # so that the relay is compiled
  for processes in 1 2 4 8; do
    rm usage
    "${launch[@]}" -np "$processes" env time -a -o usage -f '%U %S %M' \
      ./pathtune advise "$1" --distributed --format json >shared.json 2>errors || fail "$processes processes have failed"
    error=$(error_of)
    awk -v name="$(basename "$1")" -v events="$events" -v error="$error" -v alone="$memory_alone" '
      $1 + $2 > cpu { cpu = $1 + $2 }
      $3 > memory { memory = $3 }
      END { printf "| %s | %d | %d | %.2f s | %.0f MB | %.0f%% | %.4f%% |\n", name, events, NR, cpu, memory * 1024 / 1e6, 100 * memory / alone, error }
    ' usage
  done
}

echo "| Trace | Events | Processes | Most CPU time | Most memory | Of one process's | Prediction off by |"
echo "| --- | ---: | ---: | ---: | ---: | ---: | ---: |"
[ -z "$given" ] || measure "$given"
./pathtune generate mpi --ranks 64 --tasks 10000000 --types 200 -o generated
measure generated

cap=(prlimit --data=500000000)
if "${cap[@]}" ./pathtune advise generated >/dev/null 2>errors || ! grep -q -e --distributed errors; then
  fail "one process does not refuse the trace under the cap"
fi
cat errors
"${launch[@]}" -np 8 "${cap[@]}" ./pathtune advise generated --distributed --format json >shared.json 2>errors || fail "8 have failed"
error=$(error_of)
echo "Under the same cap, 8 processes give the same plan, with a prediction that is off by $error%."
