package testenv

import (
	"runtime"
	"testing"
)

// outcome stands in for a test, and notes how it was ended.
type outcome struct {
	testing.TB
	ending string
}

func (o *outcome) Skip(...any)           { o.end("skipped") }
func (o *outcome) Fatalf(string, ...any) { o.end("failed") }

func (o *outcome) end(ending string) {
	o.ending = ending
	runtime.Goexit()
}

func endingOf(t *testing.T, test func(testing.TB)) string {
	result := &outcome{TB: t, ending: "passed"}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(result)
	}()
	<-done
	return result.ending
}

func TestAnAbsenceFailsWhereToolsAreRequired(t *testing.T) {
	absences := map[string]func(testing.TB){
		"program": func(t testing.TB) { Program(t, "no-such-program") },
		"data":    func(t testing.TB) { Shared(t, "no-such-file") },
	}
	for value, want := range map[string]string{"": "skipped", "1": "failed"} {
		t.Setenv(requireVariable, value)
		for name, test := range absences {
			if got := endingOf(t, test); got != want {
				t.Errorf("with %s=%q, a test without its %s has %s, want %s", requireVariable, value, name, got, want)
			}
		}
	}
}

func TestAPatternWithoutFilesFails(t *testing.T) {
	if got := endingOf(t, func(t testing.TB) { Glob(t, Data("*.nothing")) }); got != "failed" {
		t.Errorf("the test has %s", got)
	}
}
