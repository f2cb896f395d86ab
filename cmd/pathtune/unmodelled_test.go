package main

import (
	"strings"
	"testing"
)

// saveRunWithWait returns a run of 1,000 s, of which so many are a wait for threads that the graph does not explain.
func saveRunWithWait(t *testing.T, wait, code string) string {
	return save(t, "run.json", `{"pathtune": 2, "unit": "s",
		"functions": [{"name": "(ending a team)", "kind": "overhead", "role": "thread_wait"}],
		"tasks": [{"id": "a", "work": {"solve": `+code+`, "(ending a team)": `+wait+`}}]}`)
}

var commandsWithUnmodelledShare = [][]string{{"inspect"}, {"path"}, {"whatif", "--improve", "solve=30%"}, {"advise"}}

func TestEveryCommandGivesTheUnmodelledShare(t *testing.T) {
	for path, want := range map[string]float64{saveRunWithWait(t, "997", "3"): 0.997, saveRunWithWait(t, "0", "1000"): 0} {
		for _, command := range commandsWithUnmodelledShare {
			var got struct {
				Share *float64 `json:"unmodelled_share"`
			}
			decode(t, output(t, append(command, path, "--format", "json")...), &got)
			if got.Share == nil || *got.Share != want {
				t.Errorf("%v: the share is %v, want %v", command, got.Share, want)
			}
		}
	}
}

func TestPastATenthTheTextOpensWithWhatIsNotExplained(t *testing.T) {
	path := saveRunWithWait(t, "997", "3")
	for _, command := range commandsWithUnmodelledShare {
		text := output(t, append(command, path)...)
		expectOpening(t, text, "The model does not explain 99.7% of this run")
		expectWords(t, text, "waiting for other threads", "(ending a team)", "one thread a process")
	}
	expect(t, "the warning in JSON", ask(t, "advise", path).count("unmodelled"), 1)

	for _, flags := range []string{"", "--top all", "--budget 10", "--malus 0.0001", "--goal 0.01%", "--method path"} {
		text := strings.Join(strings.Fields(output(t, append([]string{"advise", path}, strings.Fields(flags)...)...)), " ")
		if strings.Contains(text, "gains more") || strings.Contains(text, "with less") {
			t.Errorf("%s: the advice claims to be the best: %s", flags, text)
		}
	}
}

func TestUpToATenthTheProofStands(t *testing.T) {
	text := output(t, "advise", saveRunWithWait(t, "100", "900"))
	expectOpening(t, text, "Speed up 1 type")
	expectWords(t, text, "No other choice of up to 3 types gains more")
}

func TestAPhaseOrOtherProcessorsHideNothing(t *testing.T) {
	waiting := saveRunWithWait(t, "997", "3")
	// Its one task explains 10 s of the recorded 40.
	workflow := save(t, "flow.json", `{"pathtune": 2, "engine": {}, "origin": {"measured": 40}, "tasks": [{"id": "a", "duration": 10}]}`)
	for opening, args := range map[string][]string{
		"The model does not explain 99.7%": {"advise", waiting, "--from", "998"},
		"The model does not explain 75%":   {"advise", workflow, "--processors", "2"},
	} {
		expectOpening(t, output(t, args...), opening)
	}
	for _, command := range []string{"path", "curve"} {
		expect(t, command, ask(t, command, waiting).count("unmodelled"), 1)
	}
}
