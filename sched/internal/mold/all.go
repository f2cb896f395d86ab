package mold

import "github.com/pathtune/pathtune/sched/internal/core"

// All are the algorithms for equal processors. The three of EMTS differ only in the settings that they are given.
var All = []core.Named{
	{Name: "cpa", Run: allocator((*dag).cpa).run},
	{Name: "hcpa", Run: allocator((*dag).hcpa).run},
	{Name: "mcpa", Run: allocator((*dag).mcpa).run},
	{Name: "delta-critical", Run: allocator((*dag).deltaCritical).run},
	{Name: "emts", Run: emts},
	{Name: "emts5", Run: emts},
	{Name: "emts10", Run: emts},
	{Name: "climb", Run: climb},
}
