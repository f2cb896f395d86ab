// Package testenv finds what tests need from outside their package: fixtures, reference data, programs and solvers.
//
// It is the only place that skips a test. On a developer's machine a test is skipped where something is absent,
// so that "go test ./..." needs only Go. CI sets PATHTUNE_REQUIRE_TOOLS, and then every absence is a failure.
package testenv
