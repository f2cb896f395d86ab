package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Curve writes the gain against one type's improvement.
func Curve(out Output, run *trace.Run, c *advisor.Curve) error {
	return Write(out, curve{wordingOf(run, taskgraph.ByFunction), c}, c.Warnings)
}

type curve struct {
	wording
	*advisor.Curve
}

func gainOf(makespan, predicted float64) float64 {
	return advisor.Prediction{Makespan: makespan, Predicted: predicted}.Gain()
}

// bar draws a gain against the largest one in its table.
func bar(gain, largest float64) string {
	const width = 24
	if largest <= 0 {
		return ""
	}
	return strings.Repeat("█", int(math.Round(width*min(max(gain, 0)/largest, 1))))
}

// mainPoints picks the few corners that give the curve's shape: always the one furthest from the lines drawn so far.
func (c curve) mainPoints() []advisor.CurvePoint {
	const mostPoints, visible = 8, 0.0005
	picked := []int{0, len(c.Points) - 1}
	for len(picked) < mostPoints {
		at, corner, furthest := 0, 0, visible*c.Makespan
		if len(c.Points) <= mostPoints {
			furthest = 0
		}
		for i := 1; i < len(picked); i++ {
			left, right := c.Points[picked[i-1]], c.Points[picked[i]]
			slope := (right.Predicted - left.Predicted) / (right.Improvement - left.Improvement)
			for j := picked[i-1] + 1; j < picked[i]; j++ {
				if distance := left.Predicted + slope*(c.Points[j].Improvement-left.Improvement) - c.Points[j].Predicted; distance > furthest {
					at, corner, furthest = i, j, distance
				}
			}
		}
		if at == 0 {
			break
		}
		picked = slices.Insert(picked, at, corner)
	}
	points := make([]advisor.CurvePoint, len(picked))
	for i, j := range picked {
		points[i] = c.Points[j]
	}
	return points
}

func (c curve) Document() *Document {
	if c.Model == advisor.Redispatched {
		return c.samples()
	}
	d, points := c.begin(), c.mainPoints()
	most := gainOf(c.Makespan, points[len(points)-1].Predicted)
	if most <= 0 {
		d.Say("%s gains nothing alone, however much comes off: another path is at least as long.", printable.Short(c.Type))
		return d
	}
	takeover := "No other path takes over."
	if len(c.Points) > 2 {
		takeover = fmt.Sprintf("Another path first takes over at %s.", units.Percent(c.Points[1].Improvement))
	}
	if last := c.Points[len(c.Points)-2]; last.Predicted-points[len(points)-1].Predicted <= 1e-9*c.Makespan {
		takeover += fmt.Sprintf(" Beyond %s nothing more is gained.", units.Percent(last.Improvement))
	}
	d.Say("Tuning %s alone gains at most %s of the run's %s. %s", printable.Short(c.Type), units.Percent(most), c.time(c.Makespan), takeover)
	d.show([]string{"Take off", "Gain", "Run time", "The next path has more of", ""}, 5, len(points), func(i int) []string {
		gain := gainOf(c.Makespan, points[i].Predicted)
		return []string{units.Percent(points[i].Improvement), units.Percent(gain), c.time(points[i].Predicted), points[i].Takeover, bar(gain, most)}
	})
	if hidden := len(c.Points) - len(points); hidden > 0 {
		d.Say("The gain is nearly straight between rows. --format csv has the %s too.", units.Count(hidden, "slighter corner"))
	} else {
		d.Say("The gain is straight between rows.")
	}
	return d
}

// samples shows a curve under an engine, which need be neither straight nor rising between them.
func (c curve) samples() *Document {
	d := c.begin()
	most := gainOf(c.Makespan, slices.MinFunc(c.Points, func(a, b advisor.CurvePoint) int { return cmp.Compare(a.Predicted, b.Predicted) }).Predicted)
	d.Say("Tuning %s alone gains at most %s of the run's %s.", printable.Short(c.Type), units.Percent(most), c.time(c.Makespan))
	d.show([]string{"Take off", "Gain", "Run time", ""}, 4, len(c.Points), func(i int) []string {
		gain := gainOf(c.Makespan, c.Points[i].Predicted)
		return []string{units.Percent(c.Points[i].Improvement), units.Percent(gain), c.time(c.Points[i].Predicted), bar(gain, most)}
	})
	d.Say("Each row is the run dispatched again. Between rows the gain may jump, as the order changes.")
	return d
}

type curveJSON struct {
	runJSON
	Model    advisor.Model   `json:"model"`
	Type     string          `json:"type"`
	MaxError float64         `json:"max_error"`
	Points   []pointJSON     `json:"points"`
	Warnings []trace.Warning `json:"warnings"`
}

type pointJSON struct {
	Improvement float64 `json:"improvement"`
	Predicted   float64 `json:"predicted"`
	Gain        float64 `json:"gain"`
	Takeover    *string `json:"takeover"`
}

func (c curve) JSON() curveJSON {
	out := curveJSON{runJSON: runJSON{c.Makespan, optional(c.run.Unit)}, Model: c.Model, Type: c.Type, MaxError: c.MaxError, Warnings: ListOf(c.Warnings)}
	for _, p := range c.Points {
		out.Points = append(out.Points, pointJSON{p.Improvement, p.Predicted, gainOf(c.Makespan, p.Predicted), optional(p.Takeover)})
	}
	return out
}

func (c curve) CSV() [][]string {
	rows := [][]string{{"improvement", "predicted", "gain", "takeover"}}
	for _, p := range c.Points {
		rows = append(rows, []string{CSVNumber(p.Improvement), CSVNumber(p.Predicted), CSVNumber(gainOf(c.Makespan, p.Predicted)), CSVText(p.Takeover)})
	}
	return rows
}
