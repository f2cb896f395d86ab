package memory

import (
	"math"
	"os"
	"runtime"
	"testing"
	"testing/fstest"
)

func TestAvailableIsTheLeastOfAllLimits(t *testing.T) {
	const (
		free   = "MemTotal: 9000 kB\nMemAvailable:    5000 kB\n"
		status = "VmSize:\t 300 kB\nRssAnon:\t 100 kB\nVmData:\t 200 kB\n"
	)
	for name, test := range map[string]struct {
		files []string // names and texts
		want  int64
	}{
		"nothing known": {nil, math.MaxInt64},
		"no limit":      {[]string{"proc/meminfo", free, "proc/self/limits", "Max data size   unlimited unlimited bytes\n"}, 5000 << 10},
		"ulimit -d":     {[]string{"proc/meminfo", free, "proc/self/limits", "Max data size   1024000   unlimited   bytes\n"}, 800 << 10},
		"ulimit -v":     {[]string{"proc/self/limits", "Max address space   1024000   2048000   bytes\n"}, 700 << 10},
		"a job's group above that of its step": {[]string{
			"proc/meminfo", free, "proc/self/cgroup", "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max", "max\n", "sys/fs/cgroup/job/memory.max", "1024000\n",
		}, 900 << 10},
		"a group of version 1": {[]string{
			"proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n", "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2048000\n",
		}, 1900 << 10},
	} {
		files := fstest.MapFS{"proc/self/status": {Data: []byte(status)}}
		for i := 0; i < len(test.files); i += 2 {
			files[test.files[i]] = &fstest.MapFile{Data: []byte(test.files[i+1])}
		}
		root := t.TempDir()
		if err := os.CopyFS(root, files); err != nil {
			t.Fatal(err)
		}
		if got := availableUnder(root); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

var kept []byte

func TestGarbageTakesNoRoom(t *testing.T) {
	runtime.GC()
	room := NewRoom(30 << 20)
	asIs := func(used int64) int64 { return used }
	kept = make([]byte, 40<<20)
	kept = nil
	if !room.Holds(asIs) {
		t.Error("garbage has filled the room")
	}
	kept = make([]byte, 40<<20)
	if room.Holds(asIs) {
		t.Errorf("30 MiB hold %d bytes", len(kept))
	}
}
