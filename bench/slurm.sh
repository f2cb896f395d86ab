#!/usr/bin/env bash
# Starts a real Slurm with two nodes on this machine's loopback address, records under it in both ways, and shares a trace
# between its nodes. It needs root.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/install.sh
install_packages slurmctld slurmd slurm-client munge openmpi-bin libopenmpi-dev

work=$(mktemp -d)
chmod 755 "$work" # munge refuses a socket that others cannot reach.
stop() {
  cat "$work"/*.pid 2>/dev/null | xargs -r kill 2>/dev/null || true
  sleep 1
  rm -rf "$work"
}
trap stop EXIT
go build -o "$work/pathtune" ./cmd/pathtune
mpicc.openmpi -O2 cmd/pathtune/testdata/mpi/features.c -o "$work/features"
mpicc.openmpi -O2 cmd/pathtune/testdata/mpi/ending.c -o "$work/ending"
cd "$work"
mkdir state spool tmpn1 tmpn2

# Without a TmpFS for each node, PMIx fails to launch.
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/munge
AuthInfo=socket=$work/munge.sock
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool/%n
TmpFS=$work/tmp%n
SlurmctldPidFile=$work/controller.pid
SlurmdPidFile=$work/%n.pid
SlurmctldLogFile=$work/controller.log
SlurmdLogFile=$work/%n.log
NodeName=n1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=16821 CPUs=4
NodeName=n2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=16822 CPUs=4
PartitionName=all Nodes=n1,n2 Default=YES State=UP
END
export SLURM_CONF=$work/slurm.conf PATHTUNE_CACHE=$work/cache MPICC=mpicc.openmpi
export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --force --socket "$work/munge.sock" --pid-file "$work/munge.pid" --key-file "$work/munge.key" \
  --log-file "$work/munge.log" --seed-file "$work/munge.seed" 2>/dev/null
slurmctld
slurmd -N n1
slurmd -N n2
srun=(srun --mpi=pmix -N2 -n4)
timeout 60 "${srun[@]}" ./features >expected

fail() {
  echo "$1" >&2
  cat output errors >&2
  exit 1
}

# check FOLDER MESSAGES SAID COMMAND... holds a command to the plain output, to one line of pathtune's, and to its messages.
check() {
  local folder=$1 messages=$2 said=$3
  shift 3
  timeout 120 "$@" >output 2>errors || [ -z "$messages" ] || fail "$* failed"
  [ "$(grep -c '^pathtune: ' errors)" = 1 ] && grep -q "$said" errors || fail "$* does not say '$said' once"
  if [ -n "$messages" ]; then
    cmp -s output expected || fail "$* has another output"
    ./pathtune inspect "$folder" >output 2>errors
    grep -Eq "Messages matched +$messages\$" output && grep -Eq 'Messages unmatched +0$' output || fail "$* has lost messages"
  fi
  echo "ok: $*"
}
check outside 100 'recorded 4 ranks' ./pathtune record -o outside -- "${srun[@]}" ./features
check timer 100 'recorded 4 ranks' ./pathtune record -o timer --sampler timer -- "${srun[@]}" ./features
check inside 100 'recorded 4 ranks' "${srun[@]}" ./pathtune record -o inside -- ./features
check inside '' 'exists already' "${srun[@]}" ./pathtune record -o inside -- ./features
check repeated '' 'takes no --repeat' "${srun[@]}" ./pathtune record -o repeated --repeat 2 -- ./features
check batch 100 'recorded 4 ranks' salloc -Q -N2 -n4 ./pathtune record -o batch -- mpirun.openmpi ./features
check none '' 'nothing was recorded' ./pathtune record -o none -- "${srun[@]}" --export=OMPI_MCA_btl,OMPI_MCA_pml,OMPI_MCA_btl_tcp_if_include ./features
cmp -s output expected || fail "without the environment, the program has another output"

./pathtune generate mpi --tasks 100000 -o generated
./pathtune advise generated --format csv >expected
timeout 120 "${srun[@]}" ./pathtune advise generated --format csv --distributed >output 2>errors || fail "--distributed failed"
grep -q '4 processes share the trace' errors || fail "--distributed does not share the trace"
[ "$(cut -d, -f1,2 output)" = "$(cut -d, -f1,2 expected)" ] || fail "--distributed has another plan"
echo "ok: ${srun[*]} ./pathtune advise generated --distributed"
check none '' 'each is alone\|MPI did not start' srun --mpi=none -N2 -n4 ./pathtune advise generated --distributed

# What turning a large spool into an archive costs
./pathtune record -o large -- srun --mpi=pmix -N1 -n2 env OMPI_MCA_btl=self,vader ./ending 3000000 0 2>&1 | grep '^pathtune: '
