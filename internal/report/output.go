package report

import (
	"io"

	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/internal/report/text"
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

// isData reports whether the format has no prose, so that a doubt can only be told as a warning.
func (f Format) isData() bool { return f == JSON || f == CSV }

// Output is where and how a result is written.
type Output struct {
	Results io.Writer
	// Notes gets the warnings, in every format.
	Notes  io.Writer
	Format Format

	// These are only for a page. See html.Header.
	Title   string
	Subject string
	Flags   string
	Paths   []string
	// WithSource lets a page show the text of the user's code. Any other format does that in any case.
	WithSource bool
}

// Result can show itself in each format. J is the type that its JSON is encoded from.
type Result[J any] interface {
	documented
	JSON() J
	CSV() [][]string
}

type documented interface {
	Document() *document.Document
}

// illustrated is a Result whose page is more than its Document.
type illustrated interface {
	Page() *document.Document
}

func pageOf(result documented) *document.Document {
	if own, hasOwn := result.(illustrated); hasOwn {
		return own.Page()
	}
	return result.Document()
}

// Write writes a result in the output's format. A page lists the warnings too, since it is read apart from the notes.
func Write[J any](out Output, result Result[J], warnings []trace.Warning) error {
	out.Warn(warnings)
	switch out.Format {
	case JSON:
		return text.WriteJSON(out.Results, result.JSON())
	case CSV:
		return text.WriteCSV(out.Results, result.CSV())
	}
	return out.writeDocument(result, warnings)
}

// writeDocument is for the formats that are no data.
func (out Output) writeDocument(result documented, warnings []trace.Warning) error {
	switch out.Format {
	case Markdown:
		return text.WriteMarkdown(out.Results, result.Document())
	case HTML:
		doc := pageOf(result)
		listCaveats(doc, warningSentences(warnings))
		return out.writePage(doc)
	}
	return text.WritePlain(out.Results, result.Document())
}

func (out Output) writePage(doc *document.Document) error {
	header := html.Header{Title: out.Title, Subject: out.Subject, Flags: out.Flags, Paths: out.Paths}
	return html.Write(out.Results, header, doc)
}
