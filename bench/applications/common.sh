# shellcheck shell=bash
# What the scripts on real applications share: the packages, pathtune in a folder $work, and each application's input.
# Source it from the project's root.
inputs=$PWD/bench/applications

source bench/install.sh
install_packages openmpi-bin libopenmpi-dev pkg-config lammps lammps-examples gromacs petsc-dev nwchem hpcc \
  quantum-espresso quantum-espresso-data python3-mpi4py python3-numpy pigz g++ gfortran

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 GMX_MAXBACKUP=-1 PYTHONDONTWRITEBYTECODE=1
ranks=(mpirun.openmpi -np 2)
compiler_flags=(-O2 -g)

# For each application, prepare_NAME makes its input and sets the command, and result_NAME prints what must not change.
# The command's output is in the file "output".
prepare_lammps() {
  sed 's/^run.*/run 4000/' /usr/share/lammps/examples/melt/in.melt >in.melt
  command=("${ranks[@]}" lmp -in in.melt -log none)
}
result_lammps() { sed -n '/^ *Step/,/^Loop time/p' output | grep -v '^Loop time'; }

prepare_gromacs() {
  printf '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n[ system ]\nWater\n[ molecules ]\n' >topol.top
  gmx solvate -cs spc216 -box 4 4 4 -o conf.gro -p topol.top
  gmx grompp -f "$inputs/water.mdp" -maxwarn 2
  command=("${ranks[@]}" gmx_mpi mdrun -ntomp 1 -reprod -dlb no -notunepme)
}
result_gromacs() { cksum <confout.gro && rm confout.gro; }

prepare_petsc() {
  # shellcheck disable=SC2046
  mpicc.openmpi "${compiler_flags[@]}" "$inputs/poisson.c" $(pkg-config --cflags --libs petsc) -o poisson
  command=("${ranks[@]}" ./poisson)
}
result_petsc() { grep iterations output; }

# NWChem deals its integrals to whichever rank is free, so the last digits of its sums differ between any two runs.
prepare_nwchem() { command=("${ranks[@]}" nwchem.openmpi "$inputs/water.nw"); }
result_nwchem() { grep 'Total DFT energy' output | awk '{ printf "%.7f\n", $NF }' && rm -f water.*; }

prepare_hpcc() {
  sed 's/^1000\( *Ns\)/4000\1/; s/^2\( *Ps\)/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
  command=("${ranks[@]}" hpcc)
}
result_hpcc() { grep '^Success=1' hpccoutf.txt && grep -E '^(PTRANS_residual|MPIRandomAccess(_LCG)?_Errors)=' hpccoutf.txt && rm hpccoutf.txt; }

prepare_espresso() { command=("${ranks[@]}" pw.x -in "$inputs/silicon.in"); }
result_espresso() { grep '^! *total energy' output; }

prepare_mpi4py() { command=("${ranks[@]}" /usr/bin/python3 "$inputs/heat.py"); }
result_mpi4py() { grep . output; }

prepare_pigz() {
  seq 60000000 >numbers
  command=(pigz -p 2 -k -f -n numbers)
}
result_pigz() { cksum <numbers.gz && rm numbers.gz; }

prepare_particles() {
  mpicxx.openmpi "${compiler_flags[@]}" -fopenmp "$inputs/particles.cpp" -o particles
  command=("${ranks[@]}" ./particles)
}
result_particles() { grep . output; }

prepare_waves() {
  gfortran "${compiler_flags[@]}" -fopenmp -ffree-line-length-none "$inputs/waves.f90" -o waves
  command=(env OMP_NUM_THREADS=2 ./waves)
}
result_waves() { grep . output; }

# measure WHAT COMMAND... runs a command, and adds its seconds to the file WHAT.seconds.
measure() {
  # shellcheck disable=SC2016
  "${recorder[@]}" bash -c 'began=$EPOCHREALTIME; "$@" >output 2>errors || exit; echo "$began $EPOCHREALTIME" >>"$0.seconds"' "$@" 2>errors ||
    fail "the run failed"
}
plain() { recorder=() && measure "$@"; }
recorded() { recorder=("$work/pathtune" record -o "$1.$round" --) && measure "$@"; }

fail() {
  echo "$name: $1" >&2
  tail output errors >&2
  exit 1
}
