// Package warning is the one table of everything that pathtune warns of.
//
// Each code is defined once in codes.go, with its severity and its meaning. The place that finds a fault words the
// message, since it has the numbers:
//
//	warning.OffCPU.New(threads, "%s waited for a core", units.Count(threads, "thread"))
//
// --strict refuses an input for every code of severity Damage. The list in docs/warnings.md is written from this table,
// by "go test ./internal/warning -update".
package warning

import (
	"fmt"
	"slices"
)

// Severity says what a warning means for the result.
type Severity uint8

// The severities.
const (
	Note   Severity = iota // the result holds, and this is worth knowing beside it
	Doubt                  // the result may be off
	Damage                 // part of the input is lost or contradicts itself
)

func (s Severity) String() string {
	return [...]string{Note: "note", Doubt: "doubt", Damage: "damage"}[s]
}

// Code is a kind of warning. Its text is released, and stays.
type Code string

// Warning has the fields of trace.Warning. As an alias of an unnamed struct, it can be assigned to one.
type Warning = struct {
	Code    string `json:"code"`
	Count   int    `json:"count"`
	Message string `json:"message"`
}

// New returns a warning about so many things.
func (c Code) New(count int, format string, args ...any) Warning {
	return Warning{Code: string(c), Count: count, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether a warning has this code.
func (c Code) Is(w Warning) bool { return w.Code == string(c) }

// Has reports whether any of the warnings has the code.
func Has[W ~Warning](warnings []W, code Code) bool {
	return slices.ContainsFunc(warnings, func(w W) bool { return code.Is(Warning(w)) })
}

// SeverityOf looks a warning up in the table. A graph file may hold a code that the table lacks, which counts as a Doubt.
func SeverityOf(w Warning) Severity {
	for _, known := range table {
		if known.code.Is(w) {
			return known.severity
		}
	}
	return Doubt
}

type definition struct {
	code     Code
	severity Severity
	meaning  string // in Markdown, for docs/warnings.md
}

var table []definition

func define(code Code, severity Severity, meaning string) Code {
	table = append(table, definition{code, severity, meaning})
	return code
}
