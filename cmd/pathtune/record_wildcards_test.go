package main

import (
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

func (m mpi) wildcards() {
	r := m.record("--", m.launcher, "-np", "2", m.build("wildcards.c"))
	m.check(r, 9, "")
	archive := m.archiveOf(r)
	expect(m.T, "the property", slices.Contains(archive.Properties, accounting.Wildcards), true)

	reader, err := archive.Events(archive.Locations[0], nil)
	if err != nil {
		m.Fatal(err)
	}
	defer reader.Close()
	var got []otf2.Freedom
	for reader.Next() {
		if event := reader.Event(); event.Kind == otf2.ParameterValue && event.Parameter == otf2.Matching {
			got = append(got, otf2.Freedom(event.Serial))
		}
	}
	const both = otf2.AnySource | otf2.AnyTag
	expect(m.T, "freedoms", got, []otf2.Freedom{otf2.AnySource, both, otf2.AnySource, both, 0, otf2.AfterOtherPoll, otf2.AfterOtherPoll})

	if times, _ := m.profile(r.folder); times["await_last"] > times["main"]/2 {
		m.Errorf("the loop's sleep counts as work: %v", times)
	}
}
