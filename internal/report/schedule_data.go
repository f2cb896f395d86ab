package report

import (
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/trace"
)

type scheduleJSON struct {
	scalingJSON
	Unit       *string         `json:"unit"`
	Algorithm  string          `json:"algorithm"`
	Enough     *int            `json:"enough_processors"`
	Scaling    []scalingJSON   `json:"scaling"`
	Placements []placementJSON `json:"placements"`
	Layers     []layerJSON     `json:"layers"`
	Transfers  []transferJSON  `json:"transfers"`
	Warnings   []trace.Warning `json:"warnings"`
}

type scalingJSON struct {
	Processors int      `json:"processors"`
	Makespan   float64  `json:"makespan"`
	LowerBound float64  `json:"lower_bound"`
	Optimal    bool     `json:"optimal"`
	Baseline   *float64 `json:"baseline"`
}

type placementJSON struct {
	Task       string  `json:"task"`
	Processors []int   `json:"processors"`
	Start      float64 `json:"start"`
	Finish     float64 `json:"finish"`
}

type layerJSON struct {
	Tasks      []string `json:"tasks"`
	Migratable int      `json:"migratable"`
	Migrated   int      `json:"migrated"`
	Start      float64  `json:"start"`
	Finish     float64  `json:"finish"`
	Bound      *float64 `json:"bound"`
}

type transferJSON struct {
	File      string  `json:"file"`
	Processor int     `json:"processor"`
	Start     float64 `json:"start"`
	Finish    float64 `json:"finish"`
}

func (s schedules) JSON() scheduleJSON {
	out := scheduleJSON{
		scalingJSON: newScalingJSON(s.chosen),
		Unit:        text.OrNull(s.run.Unit),
		Algorithm:   s.algorithm,
		Scaling:     mapped(s.all, newScalingJSON),
		Warnings:    text.OrEmpty(s.warnings),
	}
	if s.sizing != nil && s.sizing.IsEnough {
		out.Enough = &s.sizing.Processors
	}
	for job, slot := range s.chosen.Slots {
		out.Placements = append(out.Placements, placementJSON{
			Task:       s.jobs[job].ID,
			Processors: slot.Processors,
			Start:      slot.Start,
			Finish:     slot.Finish,
		})
	}
	for _, layer := range s.chosen.Layers {
		out.Layers = append(out.Layers, layerJSON{
			Tasks:      mapped(layer.Jobs, func(job int) string { return s.jobs[job].ID }),
			Migratable: layer.Migratable,
			Migrated:   layer.Migrated,
			Start:      layer.Start,
			Finish:     layer.Finish,
			Bound:      text.OrNull(layer.Bound),
		})
	}
	for _, sent := range s.chosen.Transfers {
		out.Transfers = append(out.Transfers, transferJSON{
			File:      s.files[sent.File].Name,
			Processor: sent.Processor,
			Start:     sent.Start,
			Finish:    sent.Finish,
		})
	}
	return out
}

func newScalingJSON(schedule reportdata.Scheduled) scalingJSON {
	return scalingJSON{
		Processors: processorsOf(schedule),
		Makespan:   schedule.Makespan,
		LowerBound: schedule.LowerBound,
		Optimal:    schedule.Optimal,
		Baseline:   schedule.Baseline,
	}
}

// CSV has room for one table: the comparison if there are several schedules, and else the tasks.
func (s schedules) CSV() [][]string {
	if len(s.all) > 1 {
		return s.scalingCSV()
	}
	rows := [][]string{{"task", "processors", "start", "finish"}}
	for job, slot := range s.chosen.Slots {
		processors := strings.Join(mapped(slot.Processors, strconv.Itoa), " ")
		rows = append(rows, []string{text.CSVText(s.jobs[job].ID), processors, text.CSVNumber(slot.Start), text.CSVNumber(slot.Finish)})
	}
	return rows
}

func (s schedules) scalingCSV() [][]string {
	rows := [][]string{{"processors", "makespan", "lower_bound", "optimal"}}
	for _, schedule := range s.all {
		rows = append(rows, []string{
			strconv.Itoa(processorsOf(schedule)),
			text.CSVNumber(schedule.Makespan),
			text.CSVNumber(schedule.LowerBound),
			strconv.FormatBool(schedule.Optimal),
		})
	}
	return rows
}
