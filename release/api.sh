#!/usr/bin/env bash
# Fails if the Go API has changed in a way that would break a program written for the last release. It needs the clone's history.
set -euo pipefail
cd "$(dirname "$0")/.."

released=8d63d44
apidiff_version=v0.0.0-20261211212107-2c960c75c82f
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOBIN=$work go install "golang.org/x/exp/cmd/apidiff@$apidiff_version"
mkdir "$work/released"
git archive "$released" | tar -x -C "$work/released"
(cd "$work/released" && "$work/apidiff" -m -w "$work/released.api" "$module")

# apidiff exits with 0 whatever it finds, and names each internal package on standard error.
if ! breaks=$("$work/apidiff" -m -incompatible "$work/released.api" "$module" 2>"$work/log"); then
  cat "$work/log" >&2
  exit 1
fi
if [ -n "$breaks" ]; then
  printf 'These changes break the API of %s:\n%s\n' "$released" "$breaks" >&2
  exit 1
fi
echo "the API of $released is kept"
