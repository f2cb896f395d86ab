// Package accuracy has only tests. They hold pathtune to the figures of accuracy and quality that the docs publish.
//
// Each is checked against an independent source, such as real re-runs, Scalasca, HiGHS or known optimal schedules:
//
//   - A figure in the text of a page is a constant in published_test.go, which says where it stands. The measured figure,
//     rounded as the page rounds it, must be exactly that. So a better result fails too, until the page tells of it.
//   - A table of results is read from its page, and compared row by row.
//
// Times, and what needs a fresh recording or some minutes, are left to "pathtune bench" and the scripts in bench/.
// "go test ./internal/accuracy -v" prints every case. Most tests need the reference data in ../shared.
package accuracy
