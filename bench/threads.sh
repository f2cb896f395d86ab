#!/usr/bin/env bash
# Predicts real programs on one thread and on two from a recording on the other number, and prints the table of
# docs/performance.md. Each round records once, and runs the program on both numbers without the recorder, in turns.
#
#   [ROUNDS=10] bench/threads.sh [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-10}
names=("$@")
((${#names[@]})) || names=(pigz msgmerge fasttree)
source bench/applications/common.sh
install_packages gettext fasttree wamerican

# For each program, input_NAME makes the input, and sets its words and the numbers of threads that are recorded.
# on_threads_NAME COUNT sets the command.
input_pigz() {
  seq 15000000 >numbers
  words='pigz: a pool between a reader and a writer'
  recorded_on=(2) # With -p 1 it starts no threads.
}
on_threads_pigz() { command=(pigz -p "$1" -k -f -n numbers); }

input_msgmerge() {
  /usr/bin/python3 "$inputs/inputs.py" msgmerge
  words='msgmerge: a dynamic loop'
  recorded_on=(2 1)
}
on_threads_msgmerge() { command=(env "OMP_NUM_THREADS=$1" msgmerge --quiet old.po new.pot); }

input_fasttree() {
  /usr/bin/python3 "$inputs/inputs.py" fasttree
  words='FastTree: dynamic loops and sections'
  recorded_on=(2 1)
}
on_threads_fasttree() { command=(env "OMP_NUM_THREADS=$1" fasttreeMP -quiet -nt genes.fasta); }

echo "| Program | On one thread | Threads recorded | Predicted gain of a second | Measured gain | Error, in points |"
echo "| --- | ---: | ---: | ---: | ---: | ---: |"
for name in "${names[@]}"; do
  mkdir "$work/$name"
  cd "$work/$name"
  "input_$name" >output 2>errors || fail "its input could not be made"
  for round in $(seq "$rounds"); do
    for threads in "${recorded_on[@]}"; do
      "on_threads_$name" "$threads"
      recorded "recorded$threads" "${command[@]}"
    done
    for threads in $((1 + round % 2)) $((2 - round % 2)); do
      "on_threads_$name" "$threads"
      plain "plain$threads" "${command[@]}"
    done
  done
  /usr/bin/python3 "$inputs/threads.py" "$work/pathtune" "$words"
done
