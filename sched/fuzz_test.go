package sched_test

import (
	"bytes"
	"testing"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/sched"
)

func FuzzPlatform(f *testing.F) {
	run := fuzzing.ReadFixture(f, "pipeline.dot")
	for _, name := range []string{"cluster-v1.json", "nodes-v1.json", "platform-v1.json"} {
		f.Add([]byte(testenv.Fixture(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		platform, err := sched.ReadPlatform("p", bytes.NewReader(data))
		if err != nil {
			return
		}
		fuzzing.CheckSchedule(t, run, platform, "anticipated")
		_, _ = placement.NewCluster(platform) // It may refuse the platform, but must not crash.
	})
}
