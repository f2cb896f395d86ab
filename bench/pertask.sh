#!/usr/bin/env bash
# Times the whole of `pathtune advise --by task --budget` beside HiGHS on the exported linear program, and at ten times the size.
# The inputs are an MPI trace with a barrier every ten steps, and a ring of ranks without any.
# Needs GNU time, and highs on the PATH (conda-forge: highs). HiGHS is stopped after 55 times pathtune's time.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/tables.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
cd "$work"

key() { sed -n "s/^  \"$1\": \([^,]*\),*$/\1/p" plan.json; }
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f", a / b }'; }

# advise INPUT BUDGET leaves the plan in plan.json, and prints the median wall seconds of three runs.
advise() {
  for _ in 1 2 3; do
    env time -f %e -o seconds ./pathtune advise "$1" --by task --budget "$2" --time-limit 10m --format json >plan.json
    cat seconds
  done | sort -n | sed -n 2p
}

# compare NAME takes the inputs NAME-100000 and NAME-1000000. The budget is one for each task, so that both are asked the same question.
compare() {
  local medium large
  medium=$(advise "$1-100000" 100000)
  printf '| %s | 100000 | pathtune | %s s | 1 | %.8f | optimal: %s |\n' "$1" "$medium" "$(key predicted)" "$(key optimal)"

  large=$(advise "$1-1000000" 1000000)
  printf '| %s | 1000000 | pathtune | %s s | %s | %.8f | optimal: %s |\n' \
    "$1" "$large" "$(ratio "$large" "$medium")" "$(key predicted)" "$(key optimal)"

  ./pathtune export "$1-100000" --to mps --by task --budget 100000 -o "$1.mps"
  highs --time_limit "$(awk -v ours="$medium" 'BEGIN { print 55 * ours }')" "$1.mps" >highs.log || true # it fails if it is stopped
  awk -v name="$1" -v ours="$medium" '
    /^Model +status/ { sub(/^[^:]*: */, ""); status = $0 }
    /^Objective value/ { optimum = sprintf("%.8f", $NF) }
    /^HiGHS run time/ { peer = $NF }
    END {
      if (status != "Optimal") optimum = ""
      printf "| %s | 100000 | HiGHS | %.1f s | %.1f | %s | %s |\n", name, peer, peer / ours, optimum, status
    }' highs.log
}

for tasks in 100000 1000000; do
  ./pathtune generate mpi --tasks "$tasks" -o "mpi-$tasks"
  table ring "$tasks" >"ring-$tasks"
done
echo "| Input | Tasks | Solver | Time | Ratio | Run time found | Outcome |"
echo "| --- | ---: | --- | ---: | ---: | ---: | --- |"
compare mpi
compare ring
