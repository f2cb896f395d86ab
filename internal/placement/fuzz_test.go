package placement_test

import (
	"bytes"
	"testing"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/sched"
)

func FuzzRankfile(f *testing.F) {
	cluster, err := placement.NewCluster(sched.Uniform(2))
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte("rank 0=p0 slot=0\nrank 2=p1\nrank 1=p1 # x\n"))
	f.Add([]byte("p0,p1\np0\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		nodes, _ := cluster.ReadPlacement("r", bytes.NewReader(data), 3)
		for _, node := range nodes {
			if node != 0 && node != 1 {
				t.Errorf("got %v", nodes)
			}
		}
	})
}
