#!/usr/bin/env bash
# Samples each of four programs with perf and with pathtune at once, and compares the shares by function and by line.
# It prints the table of docs/performance.md, and fails if any share differs by more than sampling explains.
#
#   bench/perf.sh
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/applications/common.sh
install_packages linux-perf zlib1g-dev

# perf names inlined code after its host and a call's stub after itself, and pathtune the other way round. These flags avoid both.
compiler_flags+=(-fno-inline -fno-plt)

# An example of zlib's, in C, which counts Huffman codes by deep recursion.
prepare_enough() {
  gcc "${compiler_flags[@]}" /usr/share/doc/zlib1g-dev/examples/enough.c -o enough
  command=(./enough 400 9 15)
}

echo "| Program | Samples of pathtune | Functions | Largest difference | Lines | Largest difference |"
echo "| --- | ---: | ---: | ---: | ---: | ---: |"
for name in enough particles waves lammps; do
  mkdir "$work/$name"
  cd "$work/$name"
  "prepare_$name" >output 2>errors || fail "its input could not be made"
  "$work/pathtune" record -o compiled -- true 2>/dev/null
  # The frequency is no multiple of the kernel's tick, at which pathtune samples.
  perf record --quiet -e cpu-clock -F 997 -o perf.data -- "$work/pathtune" record -o trace -- "${command[@]}" >output 2>errors ||
    fail "the run failed"
  /usr/bin/python3 "$inputs/against_perf.py" "$work/pathtune" "$name" 2>errors || fail "pathtune and perf disagree"
done
