// Package report writes results as text, Markdown, HTML, JSON and CSV, and runs for other viewers.
package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/printable"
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
	HTML     Format = "html"
)

// Output is where and how a result is written. Warnings go to Notes in every format.
type Output struct {
	Results io.Writer
	Notes   io.Writer
	Format  Format
	// Title, Subject and Flags head a page. Since that gets sent around, Paths are shown there without their folders.
	Title, Subject, Flags string
	Paths                 []string
}

// result can show itself in each format. J is its JSON form.
type Result[J any] interface {
	Document() *Document
	JSON() J
	CSV() [][]string
}

func Write[J any](out Output, r Result[J], warnings []trace.Warning) error {
	out.Warn(warnings)
	switch out.Format {
	case JSON:
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r.JSON()); err != nil {
			return err
		}
		_, err := out.Results.Write(printable.JSON(encoded.Bytes()))
		return err
	case HTML:
		d := r.Document()
		d.listCaveats(sentencesOf(warnings))
		return d.writePage(out)
	case CSV:
		return csv.NewWriter(out.Results).WriteAll(r.CSV())
	}
	return r.Document().write(out.Results, out.Format == Markdown)
}

// Warn writes each warning on a line of its own.
func (out Output) Warn(warnings []trace.Warning) {
	for _, w := range warnings {
		fmt.Fprintf(out.Notes, "pathtune: warning: %s\n", printable.Text(messageOf(w)))
	}
}

func messageOf(w trace.Warning) string {
	if w.Code == trace.Unreliable {
		return "predictions are unreliable: " + w.Message
	}
	return w.Message
}

// ListOf makes a missing list an empty one, which JSON writes as [] and not as null.
func ListOf[T any](items []T) []T {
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

func CSVNumber(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

func CSVOptional(value *float64) string {
	if value == nil {
		return ""
	}
	return CSVNumber(*value)
}

// A spreadsheet that expects semicolons starts a cell after each.
var formulaStart = regexp.MustCompile(`(^|;)([\pZ"]*[=+\-@])`)

// CSVText keeps a spreadsheet from running a name as a formula.
func CSVText(text string) string { return formulaStart.ReplaceAllString(printable.Text(text), "$1'$2") }
