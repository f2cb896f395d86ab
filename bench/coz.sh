#!/usr/bin/env bash
# Lets Coz and pathtune predict what a faster function gains in the threaded programs of `bench accuracy`, and prints the
# table of docs/performance.md. Coz sees only time on a core, so the programs compute here, on two threads.
#
# Each round runs the program as it is and really sped up, records it once, and gives Coz its two experiments on that one
# line: with no speed-up, and with the same share. A case is the program's first in cases.tsv that names one function.
#
#   [ROUNDS=5] bench/coz.sh [PROGRAM...]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-5}
reruns=$PWD/internal/bench/reruns
names=("$@")
((${#names[@]})) || names=(loop_heavy loop_pairs cholesky samplesort pool_class pool_pthread batch_range ledger)
source bench/applications/common.sh
install_packages coz-profiler
export THREADS=2 OMP_NUM_THREADS=2

# Coz 0.2.2 reads no DWARF 5, and none of GCC's extensions.
compiler_flags=(-O2 -gdwarf-4 -gstrict-dwarf -gno-variable-location-views -fopenmp -pthread -DWITHOUT_MPI -DCOMPUTE "-I$reruns/programs")

for name in "${names[@]}"; do
  mkdir "$work/$name"
  cd "$work/$name"
  faster=$(awk -F '\t' -v name="$name" '$1 == name && $5 ~ /^[^,]+=[^,]+$/ { print $5; exit }' "$reruns/cases.tsv")
  source_file=$(basename "$reruns/programs/$name".c*)
  sed 's/) JOB(/)\nJOB(/g' "$reruns/programs/$source_file" >"$source_file" # Coz goes by lines, so each function needs its own.
  line=$source_file:$(grep -n "JOB(${faster%=*})" "$source_file" | cut -d: -f1)
  percent=$(awk "BEGIN { print 100 * ${faster#*=} }")
  gcc "${compiler_flags[@]}" "$source_file" -o program -lm -lstdc++ >output 2>errors || fail "it could not be built"
  "$work/pathtune" record -o compiled -- true 2>/dev/null

  for round in $(seq "$rounds"); do
    ((round % 2)) || plain after env "FASTER=$faster" ./program
    plain before ./program
    ((round % 2 == 0)) || plain after env "FASTER=$faster" ./program
    plain pathtune sh -c '"$0" record -o "$1" -- ./program && "$0" whatif "$1" --improve "$2" --format json >"$1.json"' \
      "$work/pathtune" "trace.$round" "$faster"
    for speedup in 0 "$percent"; do
      plain coz coz run --end-to-end --fixed-line "$line" --fixed-speedup "$speedup" --- ./program
    done
  done
done
cd "$work"
/usr/bin/python3 "$inputs/against_coz.py" "${names[@]}"
