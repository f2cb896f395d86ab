package report

// JSON and CSV list each choice in full, which for thousands of types is hundreds of megabytes. So they are written
// row by row, and each name is encoded only when it joins the choice.

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/trace"
)

type gainByCountJSON struct {
	runJSON
	Model    advisor.Model   `json:"model"`
	Floor    float64         `json:"floor"`
	Choices  []choiceJSON    `json:"rungs"`
	Warnings []trace.Warning `json:"warnings"`
}

type choiceJSON struct {
	Top       int      `json:"top"`
	Predicted float64  `json:"predicted"`
	Gain      float64  `json:"gain"`
	Optimal   bool     `json:"optimal"`
	Types     []string `json:"types"`
}

// wholeChoice has the sorted names of one choice after another, each beside its encoding.
type wholeChoice struct {
	encode  func(name string) string
	names   []string
	encoded []string
}

func (c *wholeChoice) follow(next advisor.Choice) {
	for _, name := range next.Dropped {
		place, _ := slices.BinarySearch(c.names, name)
		c.names = slices.Delete(c.names, place, place+1)
		c.encoded = slices.Delete(c.encoded, place, place+1)
	}
	for _, name := range next.Added {
		place, _ := slices.BinarySearch(c.names, name)
		c.names = slices.Insert(c.names, place, name)
		c.encoded = slices.Insert(c.encoded, place, c.encode(name))
	}
}

// rowOf lacks the types.
func (g gainByCount) rowOf(i int) choiceJSON {
	choice := g.best.Choices[i]
	gain := reportdata.Gain(g.best.Makespan, choice.Predicted)
	return choiceJSON{Top: i + 1, Predicted: choice.Predicted, Gain: gain, Optimal: choice.Optimal, Types: []string{}}
}

func (g gainByCount) writeJSON(w io.Writer) error {
	whole := gainByCountJSON{
		runJSON:  g.runJSON(g.best.Makespan),
		Model:    g.best.Model,
		Floor:    g.best.Floor,
		Choices:  []choiceJSON{},
		Warnings: text.OrEmpty(g.best.Warnings),
	}
	for i := range g.best.Choices {
		whole.Choices = append(whole.Choices, g.rowOf(i))
	}
	var withoutTypes bytes.Buffer
	if err := text.WriteJSON(&withoutTypes, whole); err != nil {
		return err
	}

	// No string can hold the key, since its quotes would be escaped.
	const key = `"types": [`
	pieces := strings.Split(withoutTypes.String(), key)
	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	choice := wholeChoice{encode: func(name string) string { return "\n        " + text.JSONString(name) }}
	for i, next := range g.best.Choices {
		choice.follow(next)
		list := strings.Join(choice.encoded, ",")
		if list != "" {
			list += "\n      "
		}
		_, _ = out.WriteString(pieces[i] + key + list)
	}
	_, _ = out.WriteString(pieces[len(pieces)-1])
	return out.Flush()
}

func (g gainByCount) writeCSV(w io.Writer) error {
	const separator = "; "
	out := csv.NewWriter(w) // It keeps its first error too.
	_ = out.Write([]string{"top", "predicted", "gain", "optimal", "types"})
	choice := wholeChoice{encode: func(name string) string { return text.CSVText(separator + name) }}
	for i, next := range g.best.Choices {
		choice.follow(next)
		types := ""
		if len(choice.names) > 0 {
			types = text.CSVText(choice.names[0]) + strings.Join(choice.encoded[1:], "")
		}
		row := g.rowOf(i)
		_ = out.Write([]string{
			strconv.Itoa(row.Top), text.CSVNumber(row.Predicted), text.CSVNumber(row.Gain), strconv.FormatBool(row.Optimal), types,
		})
	}
	out.Flush()
	return out.Error()
}
