package main

import (
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
)

// piece is a chunk, a section or a single block, or a block of chunks.
type piece struct{ chunks, offset uint64 }

func forEachEvent(t *testing.T, folder string, visit func(*otf2.Event)) {
	archive, err := otf2.Open(filepath.Join(folder, "traces.otf2"))
	if err != nil {
		t.Fatal(err)
	}
	for _, location := range archive.Locations {
		reader, err := archive.Events(location, nil)
		if err != nil {
			t.Fatal(err)
		}
		for reader.Next() {
			visit(reader.Event())
		}
		if err := reader.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

// piecesIn returns what the threads of a recording have got by asking.
func piecesIn(t *testing.T, folder string) (pieces []piece) {
	forEachEvent(t, folder, func(event *otf2.Event) {
		switch {
		case event.Kind != otf2.ParameterValue:
		case event.Parameter == otf2.Chunks:
			pieces = append(pieces, piece{chunks: event.Serial})
		case event.Parameter == otf2.Offset:
			pieces[len(pieces)-1].offset = event.Serial
		}
	})
	return pieces
}

// The program's comments count its chunks, and it checks its own results.
func (m mpi) loops() {
	m.Setenv("OMP_WAIT_POLICY", "passive")
	for compiler, want := range map[string]uint64{"gcc": 10_038, "clang": 10_036} {
		program := m.buildWith(compiler, "loops.c", "-fopenmp")
		m.Setenv("OMP_NUM_THREADS", "2")
		r := m.record(program)
		pieces := piecesIn(m.T, r.folder)
		var chunks uint64
		heavyAlone := 0
		for _, got := range pieces {
			chunks += got.chunks
			if got == (piece{1, 30_000}) || got == (piece{1, 70_000}) {
				heavyAlone++
			}
		}
		if r.status != 0 || chunks != want || heavyAlone != 2 || len(pieces) > 2000 {
			m.Errorf("%s: status %d, %d chunks in %d pieces, %d heavy ones alone", compiler, r.status, chunks, len(pieces), heavyAlone)
		}

		// LLVM's runtime would give a team of one each of the nine loops whole.
		m.Setenv("OMP_NUM_THREADS", "1")
		r = m.record(program)
		pieces = piecesIn(m.T, r.folder)
		if r.status != 0 || len(pieces) < 20 {
			m.Errorf("%s, one thread: status %d, and %d pieces", compiler, r.status, len(pieces))
		}
	}
}
