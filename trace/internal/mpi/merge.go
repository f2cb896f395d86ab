package mpi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// MPI matches the messages of a process, whichever thread makes the call. So a rank takes over the channels of its threads,
// whose calls it numbers on from its own.

// orphan is the completion of a request that another thread may have started.
type orphan struct {
	otf2.Event
	call uint32
}

// locate returns the thread and its own number for a call of a rank.
func (r *run) locate(p point) point {
	if p.rank < 0 || p.call < r.ranks[p.rank].steps.size {
		return p
	}
	threads := r.ranks[p.rank].threads
	i, _ := slices.BinarySearchFunc(threads, p.call+1, func(t *timeline, call uint32) int { return cmp.Compare(t.base, call) })
	return point{threads[i-1].index, p.call - threads[i-1].base}
}

func (r *run) stepAt(p point) *step {
	if t := r.ranks[p.rank]; p.call < t.steps.size {
		return t.steps.at(p.call)
	}
	p = r.locate(p)
	return r.ranks[p.rank].steps.at(p.call)
}

// mergeThreads takes the decoders of a rank and then of its threads, which have finished.
func (r *run) mergeThreads(decoders []*decoder) {
	main, base, orders := decoders[0], uint32(0), uint32(0)
	for _, d := range decoders {
		d.base = base
		d.renumber(orders)
		base, orders = base+d.steps.size, orders+d.nextOrder
	}
	for _, d := range decoders {
		for _, o := range d.orphans {
			main.adopt(o, decoders)
		}
	}
	entryOf := func(call uint32) int64 { return r.stepAt(point{main.index, call}).entry }
	for _, d := range decoders[1:] {
		for key, c := range d.channels {
			main.channels[key] = cmp.Or(main.channels[key], &channel{key: key})
			own := main.channels[key]
			own.sends.addAll(&c.sends)
			own.receives.addAll(&c.receives)
			own.bytes, own.hasCancelled = own.bytes+c.bytes, own.hasCancelled || c.hasCancelled
		}
		for comm, list := range d.collectives {
			main.collectives[comm] = append(main.collectives[comm], list...)
		}
		maps.Copy(main.probes, d.probes)
		main.unrecorded, d.channels, d.collectives, d.unrecorded = append(main.unrecorded, d.unrecorded...), nil, nil, nil
	}
	for _, c := range main.channels {
		c.sends.sort(func(a, b send) int { return cmp.Compare(entryOf(a.start), entryOf(b.start)) })
		c.receives.sort(func(a, b receive) int {
			return cmp.Or(cmp.Compare(entryOf(a.posted), entryOf(b.posted)), cmp.Compare(a.order, b.order))
		})
	}
	for _, list := range main.collectives {
		slices.SortStableFunc(list, func(a, b participation) int { return cmp.Compare(entryOf(a.start), entryOf(b.start)) })
	}
	slices.SortStableFunc(main.unrecorded, func(a, b unrecordedCall) int { return cmp.Compare(entryOf(a.start), entryOf(b.start)) })
}

// renumber adds the base to each call, and keeps the receives' orders apart from those of other threads.
func (d *decoder) renumber(orders uint32) {
	shift := func(calls ...*uint32) {
		for _, call := range calls {
			if *call != noCall {
				*call += d.base
			}
		}
	}
	for _, c := range d.channels {
		for i := range c.sends.size {
			shift(&c.sends.at(i).start, &c.sends.at(i).done)
		}
		for i := range c.receives.size {
			v := c.receives.at(i)
			v.order += orders
			shift(&v.posted, &v.done)
		}
	}
	for _, list := range d.collectives {
		for i := range list {
			shift(&list[i].start, &list[i].done)
		}
	}
	for i := range d.unrecorded {
		shift(&d.unrecorded[i].start, &d.unrecorded[i].done)
	}
	for i := range d.orphans {
		shift(&d.orphans[i].call)
	}
	probes := make(map[uint32]uint32, len(d.probes))
	for order, call := range d.probes {
		probes[order+orders] = call + d.base
	}
	d.probes, d.firstOrder = probes, orders
}

// adopt completes a request on the thread that started it.
func (d *decoder) adopt(o orphan, decoders []*decoder) {
	for _, owner := range decoders {
		if r := owner.requests.take(o.Request); r.kind != 0 {
			if r.kind != otf2.Isend {
				r.call, r.order = r.call+owner.base, r.order+owner.firstOrder
			}
			owner.complete(&o.Event, r, o.call)
			return
		}
	}
	d.complete(&o.Event, request{}, o.call)
}
