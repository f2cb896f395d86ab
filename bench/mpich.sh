#!/usr/bin/env bash
# Runs the recorder's checks with Debian's MPICH. CI runs them with Debian's Open MPI.
# Any arguments are further installations to check, such as conda environments with MPICH 5 or Open MPI 5.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/install.sh
install_packages mpich libmpich-dev gfortran g++ clang libomp-dev

# conda's wrappers would else want conda's compilers.
export MPICH_CC=gcc MPICH_CXX=g++ MPICH_FC=gfortran OMPI_CC=gcc OMPI_CXX=g++ OMPI_FC=gfortran

# check COMPILER LAUNCHER [TESTS TO SKIP]
check() {
  "$1" -std=gnu11 -O2 -fexceptions -Wall -Wextra -Werror -fPIC -shared internal/record/pmpi/*.c -o /dev/null
  PATHTUNE_TEST_MPIRUN=$2 go test -count=1 -v -run 'TestRecording$' -skip "TestRecording/${3:-^$}" ./cmd/pathtune
}
check mpicc.mpich "$(command -v mpirun.mpich)"
for prefix in "$@"; do
  # Debian's Fortran compiler, clang and PETSc do not fit another installation.
  LD_RUN_PATH=$prefix/lib check "$prefix/bin/mpicc" "$prefix/bin/mpirun" '(fortran|tasks|petsc)'
  if [ -x "$prefix/bin/mpicc_abi" ]; then
    LD_RUN_PATH=$prefix/lib PATHTUNE_TEST_MPIRUN=$prefix/bin/mpirun go test -count=1 -v -tags standardabi -run StandardABI ./cmd/pathtune
  fi
done
