#!/usr/bin/env bash
# Measures what recording costs Debian's LAMMPS (packages lammps and lammps-examples) on the melt example with 2 ranks.
# Recorded and plain runs take turns, in changing order. The time is LAMMPS's own, of its loop.
set -euo pipefail
cd "$(dirname "$0")/.."
pairs=${PAIRS:-61}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/pathtune" ./cmd/pathtune
cd "$work"
melt=(mpirun -np 2 lmp -in /usr/share/lammps/examples/melt/in.melt -log none)

# timed COMMAND... prints the seconds of the loop, and of the whole command.
timed() {
  local began=$EPOCHREALTIME loop
  loop=$("$@" 2>/dev/null | awk '/^Loop time/ { print $4 }')
  echo "$loop $(awk "BEGIN { print $EPOCHREALTIME - $began }")"
}
for pair in $(seq "$pairs"); do
  ((pair % 2)) || plain=$(timed "${melt[@]}")
  recorded=$(timed ./pathtune record -o "trace$pair" -- "${melt[@]}")
  ((pair % 2 == 0)) || plain=$(timed "${melt[@]}")
  echo "$plain $recorded" >>times
  ./pathtune inspect "trace$pair" 2>/dev/null | awk '/unmatched/ { print $3 }' >>unmatched
done
median() { awk "{ print $1 }" times | sort -g | sed -n "$(((pairs + 1) / 2))p"; }
printf 'Overhead, as the median of %d pairs: %.1f%% of the loop; %.2f s on the whole command, with writing the archive.\n' \
  "$pairs" "$(median '100 * ($3 / $1 - 1)')" "$(median '$4 - $2')"
echo "Most unmatched messages in a run: $(sort -n unmatched | tail -n 1)"
./pathtune advise trace1 --top 1
