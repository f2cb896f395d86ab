#!/usr/bin/env bash
# Runs every command on an input and on one ten times as large, and fails if CPU time or peak memory grows more than 15-fold.
#
#   bench/growth.sh [PATTERN]
#
# PATTERN, a regular expression, picks rows by their text, such as '^curve.*deep'. Needs GNU time and 2 GB of memory.
# docs/performance.md has the method.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/tables.sh
pattern=${1:-.}
most_growth=15
# A run that is shorter than this is mostly start-up, which would hide the growth. Its row is tried again at ten times the size.
least_seconds=0.03
largest_usual_size=30000
limit=${TIME_LIMIT:-60}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pathtune=${PATHTUNE:-$work/pathtune}
[[ -x $pathtune ]] || go build -o "$pathtune" ./cmd/pathtune

# input SHAPE TASKS prints the path of that input, and makes it if it is new.
input() {
  local path=$work/$1-$2
  if [[ ! -e $path ]]; then
    case $1 in
      mpi) "$pathtune" generate mpi --tasks "$2" -o "$path" ;;
      none) touch "$path" ;;
      *) table "$1" "$2" >"$path" ;;
    esac
  fi >&2
  echo "$path"
}

# measure SHAPE TASKS COMMAND prints the CPU seconds, the peak in kB, and how the command ended.
measure() {
  local path words ending=done
  path=$(input "$1" "$2")
  words=${3//TASKS/$2}
  words=${words//LIMIT/--time-limit $limit}
  words=${words//OUT/$work/out}
  words=${words//INPUT/$path}
  read -ra words <<<"$words"
  rm -rf "$work"/out*
  env time -o "$work/time" -f '%U %S %M' timeout $((2 * limit + 10)) "$pathtune" "${words[@]}" >/dev/null 2>"$work/errors" || ending=failed
  if grep -qE 'the search (reached its time limit|was stopped)' "$work/errors"; then
    ending=stopped
  fi
  tail -1 "$work/time" | awk -v ending="$ending" '{ print $1 + $2, $3, ending }'
}

# row SHAPE TASKS COMMAND prints a row of the table, and notes a failure.
row() {
  local shape=$1 tasks=$2 command=$3 name usual large
  name=$(sed -E 's/ (INPUT|LIMIT|-o OUT[.a-z]*|--tasks TASKS)//g' <<<"$command")
  [[ "$name $shape" =~ $pattern ]] || return 0
  usual=$(measure "$shape" "$tasks" "$command")
  while ((tasks < largest_usual_size)) && awk -v least="$least_seconds" '{ exit $1 >= least }' <<<"$usual"; do
    tasks=$((10 * tasks))
    usual=$(measure "$shape" "$tasks" "$command")
  done
  large=$(measure "$shape" $((10 * tasks)) "$command")

  awk -v name="$name" -v shape="$shape" -v tasks="$tasks" -v most="$most_growth" '{
    time = $4 / ($1 > 0 ? $1 : 0.01); memory = $5 / $2
    if ($3 == "failed" || $6 == "failed") verdict = "**failed**"
    else if ($3 == "stopped" || $6 == "stopped") verdict = "**stopped by its limit**"
    else if (time > most || memory > most) verdict = "**grows too fast**"
    printf "| `%s` | %s | %d | %.2f s | %.2f s | %.1f | %.0f MB | %.0f MB | %.1f | %s |\n",
      name, shape, tasks, $1, $4, time, $2 * 1024 / 1e6, $5 * 1024 / 1e6, memory, verdict
    exit verdict != ""
  }' <<<"$usual $large" || failures=$((failures + 1))
}

# rows SHAPES TASKS COMMAND
rows() {
  for shape in $1; do
    row "$shape" "$2" "$3"
  done
}

failures=0
tables="wide deep tied"
echo "| Command | Input | Tasks | CPU time | at ten times | Growth | Peak memory | at ten times | Growth | Fault |"
echo "| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |"
rows "$tables mpi" 10000 "advise INPUT LIMIT"
rows "wide chain mpi" 3000 "advise INPUT LIMIT --top all"
rows "tied chain mpi" 3000 "advise INPUT LIMIT --budget 50"
rows "wide deep mpi" 3000 "advise INPUT LIMIT --goal 5%"
rows "tied chain mpi" 3000 "advise INPUT LIMIT --method path"
rows "chain ring mpi" 10000 "advise INPUT LIMIT --by task --top all"
rows "tied chain mpi" 6000 "advise INPUT LIMIT --by task --top 3"
rows "tied chain mpi" 6000 "advise INPUT LIMIT --by task --budget 500"
rows ring 20000 "advise INPUT LIMIT --by task --budget TASKS"
rows "wide chain mpi" 6000 "advise INPUT LIMIT --by task --goal 5%"
rows ring 20000 "advise INPUT LIMIT --by task --goal 5%"
rows "wide tied" 6000 "advise INPUT LIMIT --processors 16"
rows "$tables" 3000 "advise INPUT LIMIT --processors 16 --reschedule heft"
rows "wide" 600 "advise INPUT LIMIT --processors 16 --model amdahl"
rows "$tables mpi" 6000 "report INPUT LIMIT -o OUT.html"
rows "$tables mpi" 3000 "verify INPUT INPUT LIMIT"
rows "$tables" 3000 "whatif INPUT --improve step1=30%"
rows mpi 100000 "whatif INPUT --network 50%"
rows "$tables mpi" 3000 "path INPUT"
rows "$tables mpi" 3000 "curve INPUT LIMIT"
rows "wide tied chain mpi" 5000 "curve INPUT LIMIT --top all"
rows "chain mpi" 5000 "curve INPUT LIMIT --by task --against effort" # It takes no run with queues.
rows "$tables" 3000 "curve INPUT LIMIT --type step1"
rows mpi 100000 "curve INPUT LIMIT --type kernel_023"
rows mpi 100000 "balance INPUT"
rows "$tables mpi" 3000 "inspect INPUT"
rows "$tables mpi" 3000 "export INPUT --to json"
rows "$tables mpi" 3000 "export INPUT --to perfetto"
rows "deep mpi" 3000 "export INPUT --to pprof"
rows "$tables" 3000 "export INPUT --to mps"
rows "$tables" 3000 "export INPUT LIMIT --to nextflow-config --host cores=16,memory=32GB"
rows "$tables" 2000 "schedule INPUT LIMIT --processors 16"
rows "$tables" 10000 "schedule INPUT LIMIT --processors 16 --algorithm heft"
rows "$tables" 3000 "schedule INPUT LIMIT --processors 16 --algorithm etf"
rows "$tables" 1000 "schedule INPUT LIMIT --processors 16 --model amdahl"
rows mpi 10000 "schedule INPUT LIMIT --platform testdata/cluster-v1.json"
rows "$tables" 3000 "fit INPUT INPUT --cores 1,4"
rows none 100000 "generate mpi --tasks TASKS -o OUT"
rows none 10000 "generate daggen --tasks TASKS --density 0" # Otherwise its edges grow faster than its tasks.
rows none 10000 "generate files --tasks TASKS"
((failures == 0))
