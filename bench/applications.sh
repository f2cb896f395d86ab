#!/usr/bin/env bash
# Runs Debian's builds of eight applications with and without the recorder, and prints the table of docs/recording.md.
# It fails if a run fails, gives another result, or has an unmatched message. Recorded and plain runs take turns, in changing order.
#
#   [RUNS=10] [SAMPLER=timer] bench/applications.sh [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
runs=${RUNS:-10}
inputs=$PWD/bench/applications
names=("$@")
((${#names[@]})) || names=(lammps gromacs petsc nwchem hpcc espresso mpi4py pigz)

source bench/install.sh
install_packages openmpi-bin libopenmpi-dev pkg-config lammps lammps-examples gromacs petsc-dev nwchem hpcc \
  quantum-espresso quantum-espresso-data python3-mpi4py python3-numpy pigz

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 GMX_MAXBACKUP=-1
ranks=(mpirun.openmpi -np 2)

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
  mpicc.openmpi -O2 -g "$inputs/poisson.c" $(pkg-config --cflags --libs petsc) -o poisson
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

fail() {
  echo "$name: $1" >&2
  tail output errors >&2
  exit 1
}

# timed [RECORDER...] runs the command, checks its result, and sets the seconds of the program and of the whole.
timed() {
  local began=$EPOCHREALTIME
  # shellcheck disable=SC2016
  "$@" bash -c 'began=$EPOCHREALTIME; "$@" || exit; echo "$began $EPOCHREALTIME" >times' bash "${command[@]}" >output 2>errors ||
    fail "the run failed"
  seconds=$(awk -v began="$began" -v ended="$EPOCHREALTIME" '{ print $2 - $1, ended - began }' times)
  "result_$name" >result || fail "the run gave no result"
  [ -e expected ] || cp result expected
  cmp -s result expected || fail "the result changed: $(diff expected result)"
}

# quantile SHARE EXPRESSION prints a quantile of an expression over the pairs of runs.
quantile() {
  awk "{ print $2 }" pairs | sort -g | awk -v share="$1" '{ value[NR] = $1 } END {
    at = 1 + share * (NR - 1); below = int(at); print value[below] + (at - below) * (value[below + 1] - value[below]) }'
}

echo "| Application | Run | Messages | Overhead | Middle half | With the archive | First advice |"
echo "| --- | ---: | ---: | ---: | ---: | ---: | --- |"
for name in "${names[@]}"; do
  mkdir "$work/$name"
  cd "$work/$name"
  "prepare_$name" >output 2>errors || fail "its input could not be made"
  recorder=("$work/pathtune" record -o trace --sampler "${SAMPLER:-auto}" --)
  timed # The first run sets the result and fills the caches.
  "$work/pathtune" record -o compiled -- true 2>/dev/null
  for run in $(seq "$runs"); do
    rm -rf trace
    ((run % 2)) || { timed && plain=$seconds; }
    timed "${recorder[@]}"
    recorded=$seconds
    ((run % 2 == 0)) || { timed && plain=$seconds; }
    echo "$plain $recorded" >>pairs
    "$work/pathtune" inspect trace >output 2>errors || fail "the trace cannot be read"
    grep -Eq 'Messages unmatched +0$' output || fail "a message is unmatched"
  done
  overhead='100 * ($3 / $1 - 1)'
  advice=$("$work/pathtune" advise trace --top 1 --format json 2>/dev/null |
    /usr/bin/python3 -c 'import json, re, sys; print(re.sub(r"(?<=\w)\(.*", "", json.load(sys.stdin)["recommendations"][0]["type"]))')
  printf '| %s | %.1f s | %s | %.1f%% | %.1f to %.1f%% | %.1f%% | `%s` |\n' "$name" "$(quantile 0.5 '$1')" \
    "$(awk '/Messages matched/ { print $3 }' output)" "$(quantile 0.5 "$overhead")" "$(quantile 0.25 "$overhead")" \
    "$(quantile 0.75 "$overhead")" "$(quantile 0.5 '100 * ($4 / $2 - 1)')" "$advice"
done
