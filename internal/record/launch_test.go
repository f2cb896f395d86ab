package record

import (
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/record/spool"
)

func TestTheInnermostLauncherGivesTheRank(t *testing.T) {
	for variable, value := range map[string]string{
		"SLURM_PTY_PORT": "", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "2",
		"OMPI_COMM_WORLD_RANK": "5", "OMPI_COMM_WORLD_SIZE": "8", "PMIX_NAMESPACE": "job/1",
	} {
		t.Setenv(variable, value)
	}

	want := Launch{Rank: 5, Size: 8, Name: "-job_1"}
	if got := FindLaunch([]string{"./app"}); got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := FindLaunch([]string{"/usr/bin/mpirun", "./app"}); got != nil {
		t.Errorf("a command that starts its own job gives %+v", got)
	}
}

func TestRanksShareASpoolAndOnlyTheLastFinishesIt(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "run")
	spoolPath := filepath.Join(folder, spool.Folder)
	ranks := []*Launch{{Rank: 1, Size: 2, Name: "-a"}, {Rank: 0, Size: 2, Name: "-a"}}
	for _, rank := range ranks {
		if err := rank.joinSpool(spoolPath); err != nil {
			t.Fatal(err)
		}
	}

	stranger := &Launch{Rank: 0, Size: 2, Name: "-b"}
	if stranger.joinSpool(spoolPath) == nil {
		t.Error("another launch can join the spool")
	}
	for i, rank := range ranks {
		if isLast := must(rank.IsLastToEnd(folder)); isLast != (i == 1) {
			t.Errorf("rank %d is the last: %v", rank.Rank, isLast)
		}
	}
}
