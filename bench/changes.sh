#!/usr/bin/env bash
# Predicts and re-runs changes to real applications that need no source, and prints the table of docs/performance.md.
#
# pathtune cannot know how much faster the changed code is. So each round measures that share on a smaller input, as a user
# would try a change first. It then records the full input unchanged, for the prediction, and runs it before and after the
# change without the recorder. Before and after take turns at going first.
#
#   [ROUNDS=12] bench/changes.sh [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-12}
names=("$@")
((${#names[@]})) || names=(lammps gromacs hpcc espresso pigz)
source bench/applications/common.sh

# OpenBLAS is unpacked and not installed, which would make it every program's BLAS.
libraries=/usr/lib/$(gcc -print-multiarch)
(cd "$work" && apt-get download -qq libopenblas0-serial 2>/dev/null && dpkg -x libopenblas0-serial_*.deb openblas)
reference_blas=(env "LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack")
openblas=(env "LD_LIBRARY_PATH=$work/openblas$libraries/openblas-serial")

# For each application, change_NAME SIZE makes the input, which is "small" or "full". It sets the commands before and after,
# the words for the change, and the names of the changed code before and after.
change_lammps() {
  local -A steps=([small]=400 [full]=2500)
  sed "s/^run.*/run ${steps[$1]}/" /usr/share/lammps/examples/melt/in.melt >in.melt
  before=("${ranks[@]}" lmp -in in.melt -log none)
  after=("${before[@]}" -suffix opt)
  words='LAMMPS with `-suffix opt`'
  code_before=('*PairLJCut*')
  code_after=('*PairLJCut*')
}

change_gromacs() {
  local -A steps=([small]=30 [full]=150)
  prepare_gromacs
  after=("${command[@]}" -nsteps "${steps[$1]}" -noconfout)
  before=(env GMX_DISABLE_SIMD_KERNELS=1 "${after[@]}")
  words='GROMACS with its SIMD kernels'
  code_before=('nbnx*_kernel_*')
  code_after=('nbnx*_kernel_*')
}

change_to_openblas() {
  before=("${reference_blas[@]}" "${command[@]}")
  after=("${openblas[@]}" "${command[@]}")
  words="$1 with OpenBLAS"
  code_before=(BLAS "${@:2}")
  code_after=(OpenBLAS)
}

change_hpcc() {
  local -A order=([small]=1200 [full]=2400)
  prepare_hpcc
  sed -i "s/^4000\( *Ns\)/${order[$1]}\1/" hpccinf.txt
  change_to_openblas HPCC
}

# Eight times the bands of the other benchmark give pw.x's dense algebra a real part of the run.
change_espresso() {
  local -A points=([small]=1 [full]=3)
  sed "s/ecutwfc = 50/ecutwfc = 50, nbnd = 32/; s/^8 8 8/${points[$1]} ${points[$1]} ${points[$1]}/" "$inputs/silicon.in" >silicon.in
  command=("${ranks[@]}" pw.x -in silicon.in)
  change_to_openblas '`pw.x`' LAPACK
}

change_pigz() {
  local -A lines=([small]=5000000 [full]=30000000)
  seq "${lines[$1]}" >numbers
  before=(pigz -p 2 -k -f -n numbers)
  after=("${before[@]}" --fast)
  words='pigz with `--fast`'
  code_before=(zlib)
  code_after=(zlib)
}

# in_turns plain|recorded runs the commands before and after.
in_turns() {
  ((round % 2)) || "$1" after "${after[@]}"
  "$1" before "${before[@]}"
  ((round % 2 == 0)) || "$1" after "${after[@]}"
}

echo "| Change | Run | Off the changed code | Predicted gain | Measured gain | Error, in points |"
echo "| --- | ---: | ---: | ---: | ---: | ---: |"
for name in "${names[@]}"; do
  mkdir -p "$work/$name"/{small,full}
  for round in $(seq "$rounds"); do
    cd "$work/$name/small"
    "change_$name" small >output 2>errors || fail "its input could not be made"
    in_turns recorded

    cd "$work/$name/full"
    "change_$name" full >output 2>errors || fail "its input could not be made"
    recorded unchanged "${before[@]}"
    in_turns plain
  done
  cd "$work/$name"
  /usr/bin/python3 "$inputs/changes.py" "$work/pathtune" "$words" --before "${code_before[@]}" --after "${code_after[@]}"
done
