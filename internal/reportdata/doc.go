// Package reportdata decides what a report says. Package report only puts that into words, tables and figures.
//
// The advisor's results are numbers. This package turns them into findings: which advice leads, how sure it is, why a
// prediction missed, which rows are worth showing. A finding is a typed value and never a sentence, so it can be tested
// without reading text. Each threshold behind one is a named constant, with its reason.
//
// Most findings are a plain function of one result, in a file named after that result. NewOverview does more: for the
// page of the report command it replays the run many times, to get curves, sliders and timelines.
package reportdata
