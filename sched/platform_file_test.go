package sched_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/sched"
)

func readPlatform(t *testing.T, fixture string) sched.Platform {
	t.Helper()
	platform, err := sched.ReadPlatform(fixture, strings.NewReader(testenv.Fixture(t, fixture)))
	if err != nil {
		t.Fatal(err)
	}
	return platform
}

// The fixture has every key of version 1, and must open like this for good.
func TestPlatformVersion1(t *testing.T) {
	want := sched.Platform{
		Latency:    0.25,
		Processors: []sched.Processor{{Name: "p0", Speed: 1, Bandwidth: 1}, {Name: "fast", Speed: 2, Bandwidth: 0.5}, {Name: "p2"}},
	}
	if got := readPlatform(t, "platform-v1.json"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// The fixture has the keys of nodes in version 1, and must open like this for good.
func TestNodesVersion1(t *testing.T) {
	wantNodes := []sched.Node{
		{Name: "local", Processors: 4, Load: []sched.Load{{Share: 0.25}}},
		{Name: "remote", Processors: 2, Load: []sched.Load{{From: 0, Share: 0.5}, {From: 100, Share: 0}}},
	}
	wantLast := sched.Processor{Name: "remote/1", Speed: 2, Bandwidth: 10}
	got := readPlatform(t, "nodes-v1.json")
	if !reflect.DeepEqual(got.Nodes, wantNodes) || len(got.Processors) != 6 || got.Processors[5] != wantLast {
		t.Errorf("got %+v", got)
	}
}

func TestBadPlatforms(t *testing.T) {
	for text, want := range map[string]string{
		``:                        ":1: the file is empty",
		`{"processors": [{}]}`:    `:1: a platform file needs "pathtune": 1`,
		`{"pathtune": 2, "x": 1}`: `:1: a platform file needs "pathtune": 1`,
		`{"pathtune": 1}`:         ": a platform has from 1",
		"{\"pathtune\": 1,\n\"processors\": [{\"speed\": \"2\"}]}": `:2: "processors.speed" cannot be a JSON string`,
		`{"pathtune": 1, "processors": [{"sped": 2}]}`:             `: unknown key "sped"`,
		`{"pathtune": 1, "processors": [{"speed": 0}]}`:            ": processor 0 needs a speed",
		`{"pathtune": 1, "processors": [{"name": "p1"}, {}]}`:      ": processor 1 needs a name of its own",
		`{"pathtune": 1, "processors": [{}], "nodes": [{}]}`:       ": a platform has either",
		`{"pathtune": 1, "nodes": [{"processors": 0}]}`:            ": node 0 needs 1 or more",
		`{"pathtune": 1, "nodes": [{"load": 1}]}`:                  ": the load of node 0",
		`{"pathtune": 1, "nodes": [{"hub": "a"}]}`:                 `: there is no hub "a"`,
	} {
		if _, err := sched.ReadPlatform("p.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "p.json"+want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestBadNetworks(t *testing.T) {
	const twoHubs = `{"pathtune": 1, "nodes": [{"hub": "a"}], "hubs": [{"name": "a"}, {"name": "b"}], `
	for rest, want := range map[string]string{
		`"lines": [{"from": "a", "to": "b"}], "routes": [["b", "a"]]}`:   "",
		`"lines": [{"from": "a", "to": "b"}, {"from": "b", "to": "a"}]}`: "line 1 needs two hubs",
		`"lines": [{"from": "a", "to": "a"}]}`:                           "line 0 needs two hubs",
		`"routes": [["a", "b"]]}`:                                        "along lines",
	} {
		_, err := sched.ReadPlatform("p.json", strings.NewReader(twoHubs+rest))
		expectFault(t, err, want)
	}
}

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
