#!/usr/bin/env bash
# Checks the recorder against Debian's CPython, and against each of conda-forge's from 3.9, for which it needs micromamba.
# For each, it holds the table of layouts to the real headers, compares lines and loops with CPython's own, and records.
# Any arguments are installations to check in place of those, such as one with libpython. ENVIRONMENTS keeps conda-forge's.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

installations=("$@")
if [ $# = 0 ]; then
  source bench/install.sh
  install_packages python3-dev python3-venv openmpi-bin libopenmpi-dev otf2-tools
  /usr/bin/python3 -m venv --copies --without-pip "$work/venv"
  installations=(/usr "$work/venv")
  for version in 3.9 3.10 3.11 3.12 3.13 3.14 3.15 3.13t 3.14t; do
    prefix=${ENVIRONMENTS:-$work}/py$version
    packages=("python=${version%t}")
    [[ $version != *t ]] || packages+=(python-freethreading)
    [ -d "$prefix" ] || micromamba create -q -y -p "$prefix" -c conda-forge "${packages[@]}"
    installations+=("$prefix")
  done
fi

for prefix in "${installations[@]}"; do
  python=$prefix/bin/python3
  echo "$prefix: $("$python" -VV)"
  cc -I"$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')" bench/python/layout.c -o "$work/layout"
  if ! grep -qF "$("$work/layout")" internal/record/pmpi/python_layouts.h; then
    echo "python_layouts.h lacks the row $("$work/layout")" >&2
    exit 1
  fi
  PATHTUNE_REQUIRE_TOOLS=1 PATHTUNE_TEST_PYTHON=$python PATHTUNE_TEST_CHURN_SECONDS=${CHURN_SECONDS:-5} \
    go test -count=1 -run '^Test(Recording|PythonLines.*)$/^python' ./cmd/pathtune ./internal/record/convert
done
