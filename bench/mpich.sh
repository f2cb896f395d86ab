#!/usr/bin/env bash
# Runs the recorder's checks with MPICH (Debian: mpich, libmpich-dev and gfortran). CI runs them with Open MPI.
set -euo pipefail
cd "$(dirname "$0")/.."
mpicc.mpich -std=gnu11 -O2 -fexceptions -Wall -Wextra -Werror -fPIC -shared internal/record/pmpi/*.c -o /dev/null
PATHTUNE_TEST_MPIRUN=$(command -v mpirun.mpich) go test -count=1 -v -run TestRecording ./cmd/pathtune
