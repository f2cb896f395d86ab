// Package report writes results as text, Markdown, JSON and CSV.
package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/trace"
)

// Format is a way to write a result.
type Format string

// The output formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// Output is where and how a result is written. Warnings go to Notes in every format.
type Output struct {
	Results io.Writer
	Notes   io.Writer
	Format  Format
}

// result can show itself in each format. J is its JSON form.
type result[J any] interface {
	document() *document
	json() J
	csv() [][]string
}

func write[J any](out Output, r result[J], warnings []trace.Warning) error {
	out.Warn(warnings)
	switch out.Format {
	case JSON:
		encoder := json.NewEncoder(out.Results)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r.json())
	case CSV:
		return csv.NewWriter(out.Results).WriteAll(r.csv())
	}
	return r.document().write(out.Results, out.Format == Markdown)
}

// Warn writes each warning on a line of its own.
func (out Output) Warn(warnings []trace.Warning) {
	for _, w := range warnings {
		if w.Code == trace.Unreliable {
			w.Message = "predictions are unreliable: " + w.Message
		}
		fmt.Fprintf(out.Notes, "pathtune: warning: %s\n", Printable(w.Message))
	}
}

// listOf makes a missing list an empty one, which JSON writes as [] and not as null.
func listOf[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// optional makes a zero value null.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func csvNumber(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

func csvOptional(value *float64) string {
	if value == nil {
		return ""
	}
	return csvNumber(*value)
}

// csvText keeps a spreadsheet from running a name as a formula.
func csvText(text string) string {
	if text = Printable(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
