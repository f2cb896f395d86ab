#!/usr/bin/env bash
# Measures what recording a million tiny OpenMP tasks costs the program, how long `advise` then takes, and how well
# a function at twice the speed is predicted. It needs gcc and clang with libomp, and a quiet machine.
#
#   [ROUNDS=5] [TASKS=1000000] [MICROSECONDS="10 1"] [SHAPES="independent chains stencil tree"] [COMPILERS="gcc clang"] bench/tasks.sh
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-5}
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-2}
export OMP_PROC_BIND=true # Otherwise the kernel now and then leaves two of LLVM's threads on one core for seconds.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune

# timed FILE COMMAND... appends the command's wall seconds to FILE.
timed() { env time -a -o "$work/$1" -f '%e' "${@:2}"; }
median() { sort -g "$work/$1.s" | sed -n "$(((rounds + 1) / 2))p"; }
key() { sed -n "s/^  \"$1\": \([^,]*\),*$/\1/p"; }

# measure COMPILER SHAPE MICROSECONDS lets the three kinds of run take turns, so that all see the same load on the machine.
measure() {
  local command=("$work/$1" "$2" "${TASKS:-1000000}" "$(($3 * steps_per_microsecond))")
  rm -f "$work"/*.s
  for _ in $(seq "$rounds"); do
    "${command[@]}" >>"$work/plain.s"
    FASTER=0.5 "${command[@]}" >>"$work/faster.s"
    rm -rf "$work/trace"
    timed whole.s "$work/pathtune" record -o "$work/trace" -- "${command[@]}" >>"$work/recorded.s" 2>/dev/null
    timed advise.s "$work/pathtune" advise "$work/trace" >/dev/null 2>&1
    "$work/pathtune" whatif "$work/trace" --improve odd=50% --format json 2>/dev/null | key gain >>"$work/gain.s"
  done
  awk -v name="$1 | $2 | $3 µs" -v plain="$(median plain)" -v recorded="$(median recorded)" -v whole="$(median whole)" \
    -v advise="$(median advise)" -v kib="$(du -sk "$work/trace" | cut -f1)" -v gain="$(median gain)" -v faster="$(median faster)" \
    'BEGIN { printf "| %s | %.2f s | %+.1f%% | %.2f s | %.1f MB | %.2f s | %.1f%% | %.1f%% |\n",
      name, plain, 100 * (recorded / plain - 1), whole - recorded, kib / 1000, advise, 100 * gain, 100 * (1 - faster / plain) }'
}

echo "| Compiler | Shape | Task | Plain | Recorded | Writing the archive | Archive | advise | Predicted gain | Measured |"
echo "| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"
for compiler in ${COMPILERS:-gcc clang}; do
  "$compiler" -O2 -g -fopenmp bench/tasks/grain.c -o "$work/$compiler"
  steps_per_microsecond=$("$work/$compiler")
  for microseconds in ${MICROSECONDS:-10 1}; do
    for shape in ${SHAPES:-independent chains stencil tree}; do
      measure "$compiler" "$shape" "$microseconds"
    done
  done
done
