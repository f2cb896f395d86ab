package pipeline

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// These stand for what the flags would give by default.
var (
	usualEvolution = sched.Evolution{Shrink: 0.2, ShrinkSpread: 5, GrowSpread: 5, Delta: 0.9}
	smallGenetic   = placement.Genetic{Population: 4, Generations: 7, Tournament: 1, MutationRate: 0.05}
)

// The rules are those of the table for advise in docs/commands.md.
func TestImpliedOptions(t *testing.T) {
	for _, c := range []struct {
		flags      string
		given      advisor.Options
		wantTop    int
		wantMethod advisor.Method
	}{
		{flags: "", wantTop: 3},
		{flags: "goal", wantTop: 0},
		{flags: "budget top", wantTop: 3},
		{flags: "iterate", wantTop: 0, wantMethod: advisor.PathMethod},
		{flags: "iterate method", wantTop: 3},
		{flags: "ties", given: advisor.Options{Ties: advisor.Separate}, wantTop: 0, wantMethod: advisor.PathMethod},
	} {
		c.given.Top = 3
		got := withImpliedOptions(c.given, typed(strings.Fields(c.flags)...))
		if got.Top != c.wantTop || got.Method != c.wantMethod {
			t.Errorf("%q gives the top %d and the method %v", c.flags, got.Top, got.Method)
		}
	}
}

// EMTS5 is published with 5 parents, 25 children and 5 generations.
func TestEvolutionTakesWhatIsNotTypedFromItsPreset(t *testing.T) {
	settings := usualEvolution
	settings.Offspring = 2
	got, err := evolutionFor("emts5", settings, typed("lambda", "time-limit"))
	if err != nil || got.Parents != 5 || got.Offspring != 2 || got.Generations != 5 || got.Mutation != 0.33 || got.UntilStopped {
		t.Errorf("got %+v and %v", got, err)
	}
	if got, _ := evolutionFor("emts", settings, typed("time-limit")); !got.UntilStopped {
		t.Error("emts does not run to its time limit")
	}
	_, err = evolutionFor("heft", settings, typed("lambda"))
	expectFailure(t, err, StatusWrongCall, "--lambda is for")
}

func TestGenerationsOfTheGeneticAlgorithm(t *testing.T) {
	const untilStopped = 0
	request := Schedule{Algorithm: "genetic", Ranks: Ranks{Genetic: smallGenetic}, Evolution: sched.Evolution{Generations: 2}}
	for flags, want := range map[string]int{"": 7, "generations": 2, "time-limit": untilStopped, "generations time-limit": 2} {
		if got := request.geneticSettings(typed(strings.Fields(flags)...)).Generations; got != want {
			t.Errorf("%q gives %d, want %d", flags, got, want)
		}
	}
	request.Evolution.Generations = 0
	if request.geneticSettings(typed("generations")).Check() == nil {
		t.Error("--generations 0 is not refused")
	}
}

// Chti has 20 processors of 4.3 Gflop/s.
func TestABuiltInCluster(t *testing.T) {
	chti := Platform{Name: "chti"}
	platform, err := chti.atMostOne()
	if err != nil || len(platform.Processors) != 20 || platform.Processors[0].Speed != 4.3e9 {
		t.Fatalf("got %+v and %v", platform, err)
	}
	inSeconds := chti.inUnitOf(&trace.Run{Unit: "s"}, platform)
	if len(inSeconds.Processors) != 20 || inSeconds.Processors[0].Speed > 1 {
		t.Errorf("a run in seconds gets %+v", inSeconds)
	}

	t.Chdir(strings.TrimSuffix(testenv.Save(t, "chti", oneNode), "chti"))
	if platform, _ := chti.atMostOne(); len(platform.Processors) != 2 {
		t.Errorf("a file of that name gives %+v", platform)
	}
}
