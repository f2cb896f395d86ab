#!/usr/bin/env bash
# Installs pathtune as a user does, from a release's archive and from a clone, and has each advise outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
own=$(go env GOOS)/$(go env GOARCH)

TARGETS=${TARGETS:-$own} "$checkout/release/build.sh" v0.0.0-check dist >/dev/null
(cd dist && shasum -a 256 -c SHA256SUMS)
mkdir unpacked
tar -C unpacked --strip-components 1 -xzf "dist/pathtune-v0.0.0-check-${own/\//-}.tar.gz"
[ "$(unpacked/pathtune --version)" = "pathtune version v0.0.0-check" ]
grep -q max-improvement unpacked/man/man1/pathtune-advise.1
grep -q 'Leon Sorokin' unpacked/THIRD_PARTY_LICENSES
bash -n unpacked/completions/pathtune.bash

# The origin has the files as they are now, committed or not.
git init -q --bare origin.git
snapshot=(git -C "$checkout" --git-dir "$work/origin.git" --work-tree . -c user.name=check -c user.email=check@example.invalid -c commit.gpgsign=false)
"${snapshot[@]}" add -A
"${snapshot[@]}" commit -q -m "The files in hand"
git clone -q "file://$work/origin.git" clone
(cd clone && GOBIN=$work/installed go install ./cmd/pathtune)
rm -rf clone

mkdir elsewhere
cp -R "$checkout/testdata/climate" "elsewhere/my trace"
cd elsewhere
for program in "$work"/{unpacked,installed}/pathtune; do
  "$program" advise "my trace" >advice.txt
  grep -q '^ ocean_solve ' advice.txt
  "$program" report "my trace" >report.html
  grep -q 'Speed up ocean_solve' report.html
  echo "${program#"$work/"} advises and reports"
done
