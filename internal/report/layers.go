package report

import (
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
)

func (s schedules) showLayers(d *Document) {
	d.show([]string{"Layer", "Tasks", "Could migrate", "Migrated", "Takes", "Times its optimum, at most"}, 0, len(s.Layers), func(i int) []string {
		layer, bound := s.Layers[i], ""
		if layer.Bound > 0 {
			bound = units.Number(layer.Bound)
		}
		return []string{strconv.Itoa(i + 1), strconv.Itoa(len(layer.Jobs)), strconv.Itoa(layer.Migratable), strconv.Itoa(layer.Migrated), s.time(layer.Finish - layer.Start), bound}
	})
	d.Say("A layer has a bound only where the conditions of its proof hold.")
}

type layerJSON struct {
	Tasks      []string `json:"tasks"`
	Migratable int      `json:"migratable"`
	Migrated   int      `json:"migrated"`
	Start      float64  `json:"start"`
	Finish     float64  `json:"finish"`
	Bound      *float64 `json:"bound"`
}

func (s schedules) layersJSON() (list []layerJSON) {
	for _, layer := range s.Layers {
		out := layerJSON{Migratable: layer.Migratable, Migrated: layer.Migrated, Start: layer.Start, Finish: layer.Finish, Bound: optional(layer.Bound)}
		for _, job := range layer.Jobs {
			out.Tasks = append(out.Tasks, s.jobs[job].ID)
		}
		list = append(list, out)
	}
	return list
}
