// Package html writes one HTML file that works offline. It knows figures, and nothing of what they mean.
package html

import (
	"encoding/json"
)

// Page is read from the top. Subject says what it is about, and Flags how it was made.
type Page struct {
	Title, Subject, Flags string
	Blocks                []Block
}

// Block has one of its fields set.
type Block struct {
	Verdict, Heading, Paragraph, Aside, Alert string

	List     []string
	Tiles    []Tile
	Table    *Table
	Bars     *Bars
	Plots    []Plot
	Sliders  *Sliders
	Timeline *Timeline
}

// Reword changes the prose, the cells of tables and the labels of bars.
func (p *Page) Reword(change func(string) string) {
	p.Flags = change(p.Flags)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		b.Paragraph, b.Aside, b.Alert = change(b.Paragraph), change(b.Aside), change(b.Alert)
		lists := [][]string{b.List}
		if b.Table != nil {
			lists = b.Table.Rows
		}
		for _, list := range lists {
			for j := range list {
				list[j] = change(list[j])
			}
		}
		for j := 0; b.Bars != nil && j < len(b.Bars.Rows); j++ {
			b.Bars.Rows[j].Label = change(b.Bars.Rows[j].Label)
		}
	}
}

// Tile is a headline figure.
type Tile struct{ Label, Value string }

// Table has text in its first columns, and numbers in the rest.
type Table struct {
	Header      []string
	TextColumns int
	Rows        [][]string
}

// Colour is one of the style sheet's. Those below NamedColours stay apart for colour-blind readers.
type Colour int

// The colours beyond the named ones.
const (
	NamedColours        = 7
	OtherCode    Colour = iota + NamedColours - 1
	MPI
	Overhead
	Waiting
)

// Key explains a colour.
type Key struct {
	Name   string `json:"name"`
	Colour Colour `json:"colour"`
}

// Sliders predict a run time from a share for each. The Model is that of package replay. Without one, the longest of the Paths is a bound.
type Sliders struct {
	Unit     string          `json:"unit"`
	Makespan float64         `json:"makespan"`
	Baseline float64         `json:"baseline"` // that gains refer to
	Step     int             `json:"step"`     // percent
	Sliders  []Slider        `json:"sliders"`
	Model    json.RawMessage `json:"model,omitempty"`
	Paths    [][]float64     `json:"paths,omitempty"`
	AtPlan   float64         `json:"atPlan"`
}

// Slider has in Alone the true run time at each step, while all others are at 0.
type Slider struct {
	Key
	Planned float64   `json:"planned"`
	Alone   []float64 `json:"alone,omitempty"`
}
