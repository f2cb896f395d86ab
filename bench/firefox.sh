#!/usr/bin/env bash
# Runs in Firefox the tests that open a page. CI runs them in Chromium, which starts and prints several times faster.
set -euo pipefail
cd "$(dirname "$0")/.."
source bench/install.sh
install_packages firefox-esr poppler-utils

tests=$(awk '/^func / { name = $2; sub(/\(.*/, "", name) } /openTab\(t\)/ && name ~ /^Test/ { print name }' cmd/pathtune/*_test.go | paste -sd'|')
PATHTUNE_BROWSER=firefox PATHTUNE_REQUIRE_TOOLS=1 go test ./cmd/pathtune -count 1 -timeout 20m -v -run "^($tests)\$" | grep -v '^=== '
