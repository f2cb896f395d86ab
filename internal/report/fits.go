package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Fits writes Amdahl's law for each type. As CSV it is a table that --models reads.
func Fits(out Output, fits []advisor.Fit, warnings []trace.Warning) error {
	result := amdahlFits{Warnings: text.OrEmpty(warnings)}
	for _, fit := range fits {
		result.Fits = append(result.Fits, fitJSON{
			typeJSON:   typeJSON{Type: fit.Type, ShortName: fit.Type},
			Alpha:      fit.Alpha,
			Times:      fit.Times,
			LeastCores: fit.LeastCores,
			MostCores:  fit.MostCores,
			Error:      fit.Error,
		})
	}
	return Write(out, result, warnings)
}

// amdahlFits is its own JSON.
type amdahlFits struct {
	Fits     []fitJSON       `json:"fits"`
	Warnings []trace.Warning `json:"warnings"`
}

type fitJSON struct {
	typeJSON
	Alpha      float64 `json:"alpha"`
	Times      int     `json:"times"`
	LeastCores int     `json:"least_cores"`
	MostCores  int     `json:"most_cores"`
	Error      float64 `json:"error"`
}

func (a amdahlFits) JSON() amdahlFits { return a }

func (a amdahlFits) Document() *document.Document {
	doc := &document.Document{}
	columns := document.Columns{Text: []string{"Type"}, Numbers: []string{"Alpha", "Times", "Cores", "Typical error"}}
	doc.AddTable(columns, len(a.Fits), func(i int) []string {
		fit := a.Fits[i]
		cores := fmt.Sprintf("%d to %d", fit.LeastCores, fit.MostCores)
		return []string{fit.Type, units.Percent(fit.Alpha), strconv.Itoa(fit.Times), cores, units.Percent(fit.Error)}
	})
	doc.Say("Alpha is the share of the time on one core that more cores do not shorten. " +
		"Two numbers of cores cannot show that the law holds, and beyond those measured it is a guess. " +
		"--format csv writes a table for --models.")
	return doc
}

func (a amdahlFits) CSV() [][]string {
	rows := [][]string{{"type", "model", "alpha", "times", "least_cores", "most_cores", "error"}}
	for _, fit := range a.Fits {
		rows = append(rows, []string{
			text.CSVText(fit.Type),
			string(taskgraph.Amdahl),
			text.CSVNumber(fit.Alpha),
			strconv.Itoa(fit.Times),
			strconv.Itoa(fit.LeastCores),
			strconv.Itoa(fit.MostCores),
			text.CSVNumber(fit.Error),
		})
	}
	return rows
}
