package benchreport

import (
	"encoding/xml"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report/document"
)

// shares lacks a cell in its second row, and only its first has a figure from the paper.
var shares = bench.Table{Title: "a < b", Cells: []bench.Cell{
	{Row: "trees", Column: "HEFT", Mean: 0.5, Margin: 0.01, IsShare: true, Paper: new(0.25)},
	{Row: "trees", Column: "Tasks", Mean: 7},
	{Row: "chains", Column: "HEFT", Mean: 0.99, Margin: 0.01, IsShare: true},
}}

func TestCellsGoByRowAndColumn(t *testing.T) {
	var doc document.Document
	addGrid(&doc, shares)
	want := document.Table{
		Header:      []string{"Graphs", "HEFT", "Tasks", "Paper"},
		TextColumns: 1,
		Rows:        [][]string{{"trees", "50.00% ± 1.00", "7.00 ± 0.00", "25.00%"}, {"chains", "99.00% ± 1.00", "", ""}},
	}
	if !reflect.DeepEqual(doc.Blocks[0], want) {
		t.Errorf("got %+v, want %+v", doc.Blocks[0], want)
	}
}

func TestRatiosBeginAtOneUnlessOneIsBelow(t *testing.T) {
	for mean, want := range map[float64]float64{1.02: 1, 0.98: 0} {
		table := bench.Table{IsRatio: true, Cells: []bench.Cell{{Mean: 1.5}, {Mean: mean}}}
		if got := barsOf(table).Origin; got != want {
			t.Errorf("with %v the bars begin at %v", mean, got)
		}
	}
}

func TestAChartDrawsTheSharesToScale(t *testing.T) {
	var out strings.Builder
	if err := Chart(&out, shares); err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"text"`
		Boxes []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &svg); err != nil {
		t.Fatal(err)
	}

	if want := []string{"a < b", "HEFT", "Paper", "trees", "50.0%", "25.0%", "chains", "99.0%"}; !slices.Equal(svg.Texts, want) {
		t.Errorf("got the texts %q, want %q", svg.Texts, want)
	}
	// After the background and two swatches come the bars, on a scale of 480 pixels up to 99% and its margin.
	var widths []string
	for _, box := range svg.Boxes[3:] {
		widths = append(widths, box.Width)
	}
	if want := []string{"240.0", "120.0", "475.2"}; !slices.Equal(widths, want) {
		t.Errorf("got the widths %q, want %q", widths, want)
	}
}
