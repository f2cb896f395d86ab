#!/usr/bin/env bash
# The case study of docs/verifying.md: Tachyon's own `make linux-mpi` does not optimise.
# This records it so, compiles only the files that the advice names with -O3, and verifies.
#
#   examples/tachyon/check.sh SOURCE_FOLDER     # from `apt-get source tachyon`
set -euo pipefail
source=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$(dirname "$0")/../.." && go build -o "$work/pathtune" ./cmd/pathtune)

compile() { (cd "$source" && for file in "${@:2}"; do mpicc -c -g -w -DLinux -DMPI -DUSE_MPI_IN_PLACE -Isrc $1 "$file" -o "$work/$(basename "$file").o"; done); }
link() { mpicc "$work"/*.o -o "$work/$1" -lm; }

# record PROGRAM keeps the shortest of five runs, which is the least disturbed, as PROGRAM.trace.
record() {
  for run in 1 2 3 4 5; do
    (cd "$source/scenes" && "$work/pathtune" record -o "$work/$1.$run" -- mpirun -np 2 "$work/$1" teapot.dat -res 1024 1024 -aasamples 2 -o "$work/$1.tga" >/dev/null)
    echo "$("$work/pathtune" inspect "$work/$1.$run" --format json | sed -n 's/.*"measured": \(.*\),/\1/p') $work/$1.$run"
  done | sort -g | awk 'NR == 1 { print $2 }' | xargs -I{} mv {} "$work/$1.trace"
}

compile -O0 $(cd "$source" && ls src/*.c | grep -v parvol) demosrc/{main,getargs,parse,nffparse,ac3dparse,mgfparse,glwin,spaceball,trackball}.c
link before
record before
"$work/pathtune" advise "$work/before.trace" --top 2 --max-improvement 50%

compile -O3 $("$work/pathtune" advise "$work/before.trace" --top 2 --format csv | grep -o 'src/[a-z]*\.c')
link after
record after
"$work/pathtune" verify "$work/before.trace" "$work/after.trace"
cmp "$work/before.tga" "$work/after.tga" && echo "The pictures are the same."
