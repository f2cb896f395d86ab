package document

import (
	"reflect"
	"slices"
	"testing"
)

func TestALongTableSaysWhatItLeftOut(t *testing.T) {
	doc := Document{}
	asked := 0
	doc.AddTable(Columns{Text: []string{"Name"}}, MaxRows+2, func(int) []string {
		asked++
		return []string{"a"}
	})
	want := Paragraph("2 more rows left out; --format json has them all.")
	if asked != MaxRows || len(doc.Blocks) != 2 || doc.Blocks[1] != want {
		t.Errorf("asked for %d rows, and got %v", asked, doc.Blocks)
	}
}

func TestOnlyEmptyColumnsOfTextAreDropped(t *testing.T) {
	var doc Document
	columns := Columns{Text: []string{"Name", "Source", "Rank"}, Numbers: []string{"Gain"}}
	doc.AddTable(columns, 1, func(int) []string { return []string{"", "", "r0", ""} })

	want := Table{Header: []string{"Name", "Rank", "Gain"}, TextColumns: 2, Rows: [][]string{{"", "r0", ""}}}
	if !reflect.DeepEqual(doc.Blocks[0], want) {
		t.Errorf("got %+v, want %+v", doc.Blocks[0], want)
	}
}

func TestTheScaleOfBarsHoldsTheLongestRow(t *testing.T) {
	bars := Bars{Rows: []BarRow{{Bars: []Bar{{Value: 3}, {Value: 4, Margin: 1}}}, {Bars: []Bar{{Value: 6}}}}}
	if got := bars.End(); got != 6 {
		t.Errorf("side by side they end at %v, want 6", got)
	}
	bars.IsStacked = true
	if got := bars.End(); got != 8 {
		t.Errorf("stacked they end at %v, want 8", got)
	}
}

func TestThinningKeepsTheOutliers(t *testing.T) {
	const points = 100_000
	plot := Plot{Lines: []Line{{Y: make([]float64, points)}}}
	for x := range points {
		plot.X = append(plot.X, float64(x))
	}
	plot.Lines[0].Y[777] = 5
	plot.Lines[0].Y[778] = -5

	thinned := plot.Thinned()
	at := slices.Index(thinned.X, 777)
	if len(thinned.X) > 2*maxPlotGroups || at < 0 || !slices.Equal(thinned.Lines[0].Y[at:at+2], []float64{5, -5}) {
		t.Errorf("%d points are left, with the outlier at %d", len(thinned.X), at)
	}
}

func TestASummaryNamesEachSpanByItsOwnPanel(t *testing.T) {
	panel := func(title string) Panel {
		return Panel{
			Title: title,
			Spans: slices.Values([]Span{{Lane: 5}, {Lane: 5, Type: 1, Task: 2, IsCritical: true}}),
			Type:  func(k int) Key { return Key{Name: title, Colour: Colour(k)} },
			Task:  func(task int) string { return title + "abc"[task:] },
		}
	}
	summary := CriticalPaths(panel("now "), panel("after "))

	var got []string
	for span := range summary.Spans {
		if want := (Key{Name: summary.Lanes[span.Lane], Colour: 1}); summary.Type(span.Type) != want {
			t.Errorf("lane %d has the type %v", span.Lane, summary.Type(span.Type))
		}
		got = append(got, summary.Task(span.Task))
	}
	if want := []string{"now c", "after c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
