#!/usr/bin/env bash
# Times the whole of `pathtune advise --budget` beside HiGHS on the exported linear program, and two large searches.
# Needs CLP, GNU time, and highs on the PATH (conda-forge: highs). HiGHS takes a minute or two for each budget.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
cd "$work"

key() { sed -n "s/^  \"$1\": \([^,]*\),*$/\1/p" plan.json; }

# advise ROUNDS ARGS... leaves the plan in plan.json, and prints the median wall seconds.
advise() {
  for _ in $(seq "$1"); do
    env time -f %e ./pathtune advise "${@:2}" --format json 2>&1 >plan.json
  done | sort -n | sed -n "$((($1 + 1) / 2))p"
}

./pathtune generate mpi --tasks 100000 --types 50 -o medium
echo "| Budget | HiGHS | pathtune | Ratio | HiGHS's optimum | pathtune's | Sweeps |"
echo "| ---: | ---: | ---: | ---: | ---: | ---: | ---: |"
for budget in ${BUDGETS:-50 300}; do
  ./pathtune export medium --to mps --budget "$budget" -o medium.mps
  highs medium.mps >highs.log
  ours=$(advise 11 medium --budget "$budget" --solver clp)
  awk -v budget="$budget" -v ours="$ours" -v predicted="$(key predicted)" -v sweeps="$(key sweeps)" '
    /^Objective value/ { optimum = $NF }
    /^HiGHS run time/ { peer = $NF }
    END { printf "| %s | %.1f s | %.2f s | %.0f | %.8f | %.8f | %d |\n", budget, peer, ours, peer / ours, optimum, predicted, sweeps }' highs.log
done

echo
./pathtune generate mpi --tasks 400000 --ranks 4 --roles 2 -o long
./pathtune path long | sed -n '1s/:.*//p'
echo "--by task --method path: $(advise 3 long --by task --method path) s, optimal: $(key optimal)"
./pathtune generate mpi --tasks 1000000 --types 200 -o large
echo "best 5 of 200 types on a million tasks: $(advise 3 large --top 5) s, $(key sweeps) sweeps, optimal: $(key optimal)"
