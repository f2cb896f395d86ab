package optimize

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// Change takes a share off the time of one type.
type Change struct {
	Type  int
	Share float64
}

// Changes is a plan. It is in order of type.
type Changes []Change

// Only returns the plan that changes one type.
func Only(k int, share float64) Changes { return Changes{{Type: k, Share: share}} }

// Sort puts the changes in order of type.
func (c Changes) Sort() {
	slices.SortFunc(c, func(a, b Change) int { return a.Type - b.Type })
}

// ShareOf returns what comes off type k.
func (c Changes) ShareOf(k int) float64 {
	i, found := slices.BinarySearchFunc(c, k, func(change Change, k int) int { return change.Type - k })
	if !found {
		return 0
	}
	return c[i].Share
}

// Shares returns the plan as a model or a sweeper of the given types takes it. That is nil if nothing changes.
func (c Changes) Shares(types *taskgraph.Types) replay.Shares {
	if len(c) == 0 {
		return nil
	}
	shares := make(replay.Shares, types.Len())
	for _, change := range c {
		shares[change.Type] = change.Share
	}
	return shares
}

func (c Changes) types() []int {
	types := make([]int, len(c))
	for i, change := range c {
		types[i] = change.Type
	}
	return types
}

// scaled returns a plan with all shares multiplied.
func (c Changes) scaled(factor float64) Changes {
	scaled := slices.Clone(c)
	for i := range scaled {
		scaled[i].Share *= factor
	}
	return scaled.withoutZeros()
}

// withoutZeros drops, in place, the changes that take nothing off.
func (c Changes) withoutZeros() Changes {
	return slices.DeleteFunc(c, func(change Change) bool { return change.Share == 0 })
}

// TimeOn returns the original time of type k on a path.
func TimeOn(path taskgraph.Path, k int) float64 {
	i, found := slices.BinarySearchFunc(path.Times, k, func(part taskgraph.TypeTime, k int) int { return part.Type - k })
	if !found {
		return 0
	}
	return path.Times[i].Time
}
