// Package fuzzing holds what the fuzz targets of the parsers share.
//
// A parser that does not crash may still hand on a run that breaks a later step. So whatever a reader accepts is
// taken through advising, reporting and exporting. That makes this package import the readers, and only an external
// test package (package x_test) can use it.
package fuzzing

import (
	"bytes"
	"context"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// File fuzzes the content of the file at path. Its folder stays the same, so other files can lie beside it.
func File(f *testing.F, path string, seeds []string, check func(t *testing.T)) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		testenv.Overwrite(t, path, data)
		check(t)
	})
}

// Format fuzzes the reader of a format whose input is one file.
func Format(f *testing.F, format trace.Format, seeds ...string) {
	path := testenv.Save(f, "input", "")
	File(f, path, seeds, func(t *testing.T) { CheckInput(t, path, trace.Options{Format: format}) })
}

// CheckInput holds any input to a refusal, or else to advice that can be written and a graph file that reads back.
func CheckInput(t *testing.T, path string, options trace.Options) {
	run, err := trace.Read(t.Context(), path, options)
	if err != nil {
		return
	}
	makespan := checkAdvice(t, run)
	checkExport(t, run, makespan)
}

// checkAdvice returns the makespan that the advice starts from.
func checkAdvice(t *testing.T, run *trace.Run) float64 {
	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	options := advisor.Options{Top: 2, MaxImprovement: 0.3, Solver: lp.Gonum()}
	plan, err := advisor.Advise(ctx, run, options)
	if err != nil || !(plan.Predicted >= 0) || math.IsInf(plan.Makespan, 0) {
		t.Fatalf("got %+v and %v", plan, err)
	}

	for _, format := range []report.Format{report.Text, report.JSON} {
		output := report.Output{Results: io.Discard, Notes: io.Discard, Format: format}
		if err := report.Advice(output, run, options, plan); err != nil {
			t.Fatal(err)
		}
	}
	return plan.Makespan
}

func checkExport(t *testing.T, run *trace.Run, makespan float64) {
	var exported bytes.Buffer
	if err := run.WriteJSON(&exported); err != nil {
		t.Fatal(err)
	}
	again, err := trace.Read(t.Context(), testenv.Save(t, "g.json", exported.String()), trace.Options{})
	if err != nil || math.Abs(again.Graph.Makespan()-makespan) > 1e-6*makespan {
		t.Fatalf("the export does not give %v again: %v\n%s", makespan, err, &exported)
	}
}

// ReadFixture reads a run in the project's testdata folder.
func ReadFixture(f *testing.F, name string) *trace.Run {
	run, err := trace.Read(f.Context(), testenv.Data(name), trace.Options{})
	if err != nil {
		f.Fatal(err)
	}
	return run
}

// CheckSchedule lets a scheduler refuse a run or a platform, but not make a schedule that the validator finds faulty.
func CheckSchedule(t *testing.T, run *trace.Run, platform sched.Platform, algorithm string) {
	how := advisor.Rescheduling{Platform: platform, Scheduler: sched.Options{Algorithm: algorithm}}
	_, _, err := advisor.Reschedule(t.Context(), run, how)
	if err != nil && strings.Contains(err.Error(), "faulty") {
		t.Error(err)
	}
}
