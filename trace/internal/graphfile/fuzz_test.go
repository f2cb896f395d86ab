package graphfile_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

func FuzzGraphFile(f *testing.F) {
	const sharedFiles = `{"pathtune": 1, "files": {"f": 6, "g": 4}, "tasks": [{"id": "a", "type": "t", "duration": 1, "files": ["f"]},
		{"id": "b", "type": "t", "duration": 3, "files": ["f"]}, {"id": "c", "type": "t", "duration": 2, "files": ["g"]}]}`
	seeds := []string{sharedFiles}
	for _, name := range []string{
		"graph-v1.json", "workflow-v1.json", "moldable-v1.json", "traffic-v1.json", "farm-v1.json", "master-v1.json", "names-v1.json",
		"graph-v2.json", "resources-v2.json",
	} {
		seeds = append(seeds, testenv.Fixture(f, name))
	}
	fuzzing.Format(f, trace.JSON, seeds...)
}
