package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Warn writes each warning on a line of its own.
func (out Output) Warn(warnings []trace.Warning) {
	for _, w := range warnings {
		fmt.Fprintf(out.Notes, "pathtune: warning: %s\n", printable.Text(messageOf(w)))
	}
}

func messageOf(w trace.Warning) string {
	if warning.Unreliable.Is(w) {
		return "predictions are unreliable: " + w.Message
	}
	return w.Message
}

// newDocument starts a document about a prediction, with the reason not to trust it if there is one.
func newDocument(warnings []trace.Warning) *document.Document {
	doc := &document.Document{}
	for _, w := range withCode(warnings, warning.Unreliable) {
		doc.Add(document.Alert("These figures are unreliable: " + w.Message + "."))
	}
	return doc
}

// warningSentences puts a word before each message, since that may begin with a name, which must keep its case.
func warningSentences(warnings []trace.Warning) []string {
	var sentences []string
	for _, w := range warnings {
		sentences = append(sentences, "Warning: "+strings.TrimSuffix(messageOf(w), ".")+".")
	}
	return sentences
}

func listCaveats(doc *document.Document, caveats []string) {
	if len(caveats) > 0 {
		doc.Add(document.Heading("Caveats"))
		doc.Add(document.List(caveats))
	}
}

func withCode(warnings []trace.Warning, code warning.Code) []trace.Warning {
	return slices.DeleteFunc(slices.Clone(warnings), func(w trace.Warning) bool { return !code.Is(w) })
}

func withoutCodes(warnings []trace.Warning, codes ...warning.Code) []trace.Warning {
	return slices.DeleteFunc(slices.Clone(warnings), func(w trace.Warning) bool {
		return slices.Contains(codes, warning.Code(w.Code))
	})
}
