#!/usr/bin/env bash
# Times the whole of `pathtune advise --by task --budget` beside HiGHS on the exported linear program, and at ten times the size.
# Needs GNU time, and highs on the PATH (conda-forge: highs). HiGHS is stopped after 55 times pathtune's time.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
cd "$work"

key() { sed -n "s/^  \"$1\": \([^,]*\),*$/\1/p" plan.json; }
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f", a / b }'; }

# advise INPUT BUDGET leaves the plan in plan.json, and prints the median wall seconds of three runs.
advise() {
  for _ in 1 2 3; do
    env time -f %e -o seconds ./pathtune advise "$1" --by task --budget "$2" --format json >plan.json
    cat seconds
  done | sort -n | sed -n 2p
}

# The budget is one for each task, so that the larger run is asked the same question.
./pathtune generate mpi --tasks 100000 -o medium
./pathtune generate mpi --tasks 1000000 -o large
echo "| Tasks | Budget | Solver | Time | Ratio | Run time found | Outcome |"
echo "| ---: | ---: | --- | ---: | ---: | ---: | --- |"
medium=$(advise medium 100000)
printf '| 100000 | 100000 | pathtune | %s s | 1 | %.8f | optimal: %s |\n' "$medium" "$(key predicted)" "$(key optimal)"

large=$(advise large 1000000)
printf '| 1000000 | 1000000 | pathtune | %s s | %s | %.8f | optimal: %s |\n' \
  "$large" "$(ratio "$large" "$medium")" "$(key predicted)" "$(key optimal)"

./pathtune export medium --to mps --by task --budget 100000 -o medium.mps
highs --time_limit "$(awk -v ours="$medium" 'BEGIN { print 55 * ours }')" medium.mps >highs.log || true # it fails if it is stopped
awk -v ours="$medium" '
  /^Model +status/ { sub(/^[^:]*: */, ""); status = $0 }
  /^Objective value/ { optimum = sprintf("%.8f", $NF) }
  /^HiGHS run time/ { peer = $NF }
  END {
    if (status != "Optimal") optimum = ""
    printf "| 100000 | 100000 | HiGHS | %.1f s | %.1f | %s | %s |\n", peer, peer / ours, optimum, status
  }' highs.log
