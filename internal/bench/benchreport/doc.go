// Package benchreport writes the results of the benchmark suites, in the formats of package report.
//
// Each suite has a function here that wraps its result as a report.Result. Most suites give tables of means, and share
// the code in tables.go. A page has each table as bars too, from bars.go, and Chart draws the same bars as SVG for the docs.
package benchreport
