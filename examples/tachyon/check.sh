#!/usr/bin/env bash
# The example of docs/recording.md: Tachyon's own `make linux-mpi` does not optimise.
# This records it so, asks for advice, builds it again as advised, and verifies.
#
#   examples/tachyon/check.sh SOURCE_FOLDER     # from `apt-get source tachyon`
set -euo pipefail
source=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$(dirname "$0")/../.." && go build -o "$work/pathtune" ./cmd/pathtune)

# build_and_record NAME FLAG leaves five recordings in the folder NAME, and the picture in NAME.tga.
build_and_record() {
  cd "$source"
  # shellcheck disable=SC2046
  mpicc "$2" -g -w -DLinux -DMPI -DUSE_MPI_IN_PLACE -Isrc $(find src -name '*.c' ! -name parvol.c) \
    demosrc/{main,getargs,parse,nffparse,ac3dparse,mgfparse,glwin,spaceball,trackball}.c -lm -o "$work/tachyon"
  cd scenes
  "$work/pathtune" record --repeat 5 -o "$work/$1" -- \
    mpirun -np 2 "$work/tachyon" teapot.dat -res 1024 1024 -aasamples 2 -o "$work/$1.tga" >/dev/null
}

build_and_record before -O0
"$work/pathtune" advise "$work/before/run1"
build_and_record after -O2
"$work/pathtune" verify "$work/before" "$work/after"
cmp "$work/before.tga" "$work/after.tga" && echo "The pictures are the same."
