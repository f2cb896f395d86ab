package main

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestTheTextCallsATypeWhatItsInputDoes(t *testing.T) {
	const kernels = `{"pathtune": 2, "noun": "kernel", "tasks": [{"id": "a", "duration": 1}]}`
	for input, heading := range map[string]string{
		testenv.Data("nextflow"):                              " Process ",
		testenv.Data("resources-v2.json"):                     " Task ",
		save(t, "plain.csv", "id,duration\na,5\n"):            " Task ",
		save(t, "typed.csv", "id,type,duration\na,align,5\n"): " Type ",
		save(t, "noun.json", kernels):                         " Kernel ",
	} {
		exported := save(t, "run.json", output(t, "export", input, "--to", "json"))
		for _, path := range []string{input, exported} {
			if text := output(t, "advise", path); !strings.Contains(text, "\n"+heading) {
				t.Errorf("%s has no column%s:\n%s", path, heading, text)
			}
		}
	}
	expectWords(t, refusal(t, "advise", save(t, "bad.json", `{"pathtune": 2, "noun": "<b>", "tasks": []}`)), `the "noun" must be one word`)
}

func TestWhatGainsAloneIsNoFalseLeadInARunThatMostlyWaits(t *testing.T) {
	// PREP takes 100 s and SUM 20 s, one after the other, with a day's pause between them.
	text := output(t, "advise", testenv.Data("long-pause"))
	expectWords(t, text, "30 s (<0.1%) SUM", "6 s (<0.1%) Take", "The run takes 24 h now and nearly as long after: 36 s less")
	if strings.Contains(text, "gains nothing alone") || strings.Contains(text, "chiefly") {
		t.Errorf("each gains all that comes off it, and a pause is in no process:\n%s", text)
	}
}

func TestSeparatePathsWithLongNamesStayApart(t *testing.T) {
	table := strings.ReplaceAll("id,duration,depends_on\n@FETCH,10,\n@STAR,20,@FETCH\n@BWA,20,@FETCH\n@SUM,10,@STAR @BWA\n",
		"@", "PIPELINE:PREPARE_THE_REFERENCE_GENOME:AND_ALIGN_ALL_READS_TO_IT:")
	// Each path has 40 s, of which 30% come off.
	expectWords(t, output(t, "advise", save(t, "tasks.csv", table), "--ties", "separate"),
		"28 s after", "the run gains what the slowest does", "FETCH → STAR → SUM 28 s", "FETCH → BWA → SUM 28 s")
}

func TestSeparatePathsOfARealPipelineLeadToItsHeadline(t *testing.T) {
	text := output(t, "advise", testenv.Shared(t, "traces/workflows/nextflow/cws-rnaseq"), "--ties", "separate")
	flat := strings.Join(strings.Fields(text), " ")
	headline := matchesIn(t, `now and (.+?) after`, flat)[0][1]
	explained := "the " + headline + " above are for the order that it brings about"
	isUnreadable := strings.Contains(text, "…") || strings.Contains(text, "(join")
	if isUnreadable || strings.Contains(flat, "There the plan reaches") && !strings.Contains(flat, explained) {
		t.Errorf("a name is cut short, or the steps do not lead to %s:\n%s", headline, text)
	}
}

func TestAStepHasOneNameInAllText(t *testing.T) {
	const scopes = "PIPELINE:PREPARE_THE_REFERENCE_GENOME:AND_ALIGN_ALL_READS_TO_IT:"
	table := "id,duration,depends_on\n@FETCH,10,\n@STAR,20,@FETCH\n@BWA,19,@FETCH\n@QC,5,\n"
	path := save(t, "tasks.csv", strings.ReplaceAll(table, "@", scopes))
	for _, args := range [][]string{{"advise"}, {"advise", "--method", "path", "--iterate", "all"}, {"path"}, {"verify", path}} {
		if text := output(t, append(args, path)...); strings.Contains(text, "PIPELINE") || !strings.Contains(text, "STAR") {
			t.Errorf("%v has more or less than the step's own name:\n%s", args, text)
		}
	}
	expectWords(t, output(t, "path", path, "--format", "json"), scopes+"STAR")
}

func TestAnUnprovedPlanSaysWhatEffortItTakes(t *testing.T) {
	// Three tasks of 10 s share two cores. Whichever way, 10% off the run is 10% off their type.
	path := save(t, "t.csv", "id,type,duration,start\na,x,10,0\nb,x,10,0\nc,x,10,10\n")
	for _, flags := range [][]string{{"--goal", "10%"}, {"--budget", "10"}, {"--budget", "10", "--reschedule", "heft"}} {
		expectWords(t, output(t, append([]string{"advise", path}, flags...)...), "18 s after", "It takes an effort of 10")
	}
}

func TestSeparatePathsOfSeveralWorkflowRuns(t *testing.T) {
	const table = "id,duration,depends_on\na,10,\nb,20,a\nc,20,a\n"
	text := output(t, "advise", save(t, "first.csv", table), save(t, "second.csv", table), "--ties", "separate")
	expectWords(t, text, "21 s after", "(run 2)")
}

func TestABoundThatPrintsLikeThePlanIsGivenAsADifference(t *testing.T) {
	// After ten hours, three tasks of 10 s share two cores. Tuned, they take 14 s, where 21 s of work could fit into 10.5 s.
	path := save(t, "t.csv", "id,type,duration,start,cores,depends_on\nw,x,36000,0,2,\n"+
		"a,x,10,36000,1,w\nb,x,10,36000,1,w\nc,x,10,36010,1,w\n")
	expectWords(t, output(t, "advise", path), "7 h after", "can save more than a further 3.5 s in any order")
}
