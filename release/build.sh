#!/usr/bin/env bash
# Builds a release: an archive for each system, with man pages, completions, docs and licences, and their checksums.
#
#   release/build.sh [VERSION [FOLDER]]
#
# VERSION defaults to what git describes, and FOLDER to dist. TARGETS may name fewer systems, as in TARGETS=linux/amd64.
set -euo pipefail
out=${2:+$(mkdir -p "$2" && cd "$2" && pwd)}
cd "$(dirname "$0")/.."
version=${1:-$(git describe --tags --always --dirty)}
out=${out:-$PWD/dist}
if [[ ! $version =~ ^[A-Za-z0-9][A-Za-z0-9._+-]*$ ]]; then
  echo "release: the version may have only letters, digits and . _ + -, as in v1.2.0" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 COPYFILE_DISABLE=1
flags=(-trimpath -buildvcs=false -ldflags "-s -w -X main.release=$version")

common=$work/common
mkdir -p "$out" "$common"/{man/man1,completions,testdata}
cp -R README.md LICENSE CONTRIBUTING.md docs "$common"
cp -R testdata/climate "$common/testdata"
go run "${flags[@]}" -tags manual ./cmd/pathtune "$common/man/man1"
go build "${flags[@]}" -o "$work/pathtune" ./cmd/pathtune
"$work/pathtune" completion bash >"$common/completions/pathtune.bash"
"$work/pathtune" completion zsh >"$common/completions/_pathtune"
"$work/pathtune" completion fish >"$common/completions/pathtune.fish"

# notices prints the licence of everything that is linked in.
notices() {
  local name folder
  while read -r name folder; do
    printf '==== %s\n\n' "$name"
    find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
    echo
  done < <(
    echo "Go $(go env GOROOT)"
    echo "uPlot internal/report/html/web/uplot"
    go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/pathtune | sort -u
  )
}

archives=()
for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
  export GOOS=${target%/*} GOARCH=${target#*/}
  name=pathtune-$version-$GOOS-$GOARCH
  cp -R "$common" "$work/$name"
  go build "${flags[@]}" -o "$work/$name/pathtune" ./cmd/pathtune
  notices >"$work/$name/THIRD_PARTY_LICENSES"
  tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "$work/$name.tar.gz" "$name"
  archives+=("$name.tar.gz")
done
(cd "$work" && shasum -a 256 "${archives[@]}" >SHA256SUMS && mv "${archives[@]}" SHA256SUMS "$out")
cat "$out/SHA256SUMS"
