package workflow

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

type goAction struct {
	ID                  int
	Mode, Package       string
	ActionID, BuildID   string
	Deps                []int
	Failed              bool
	TimeStart, TimeDone time.Time
	CmdReal             time.Duration
}

func (a goAction) makesCode() bool { return a.Mode == "build" || a.Mode == "link" }

// hasFailed goes by a missing result too, since the go command leaves Failed unset.
func (a goAction) hasFailed() bool {
	return a.Failed || a.makesCode() && a.CmdReal > 0 && a.ActionID != "" && a.BuildID == ""
}

// ReadGoBuild reads what go build -debug-actiongraph writes. The path is for messages.
func ReadGoBuild(path string, text []byte) (*ingest.Result, error) {
	var actions []goAction
	if err := json.Unmarshal(text, &actions); err != nil {
		return nil, textfile.JSONError(path, text, err)
	}
	r, index := newRecord(path), map[int]int{}
	var origin time.Time
	hasFailed := slices.ContainsFunc(actions, goAction.hasFailed)
	for _, a := range actions {
		if _, repeated := index[a.ID]; repeated {
			return nil, r.errorf("two actions have the ID %d", a.ID)
		} else if strings.TrimSpace(a.Mode) == "" {
			return nil, r.errorf("action %d has no Mode", a.ID)
		}
		if index[a.ID] = len(r.tasks); a.TimeStart.IsZero() || a.TimeDone.IsZero() || hasFailed && a.makesCode() && a.ActionID == "" && a.CmdReal == 0 {
			index[a.ID], r.outcomes.aborted = -1, r.outcomes.aborted+1
			continue
		}
		if len(r.tasks) == 0 {
			origin = a.TimeStart
		}
		r.tasks = append(r.tasks, r.goTask(a, origin))
	}
	if len(r.tasks) == 0 {
		return nil, r.errorf("no action has a start and an end: the build did not run, or was stopped")
	}
	if !slices.ContainsFunc(r.tasks, func(t task) bool { return t.code > 0 }) {
		return nil, r.errorf("no command completed: %d failed, %d cached; go build -a builds everything anew", r.outcomes.failed, r.outcomes.cached)
	}
	for _, a := range actions {
		for _, dep := range a.Deps {
			if from, known := index[dep]; !known {
				return nil, r.errorf("action %d depends on action %d, which does not exist", a.ID, dep)
			} else if from >= 0 && index[a.ID] >= 0 {
				r.link(from, index[a.ID])
			}
		}
	}
	r.hasStarts = true
	r.makeIDsUnique()
	return r.build()
}

func (r *record) goTask(a goAction, origin time.Time) task {
	t := task{
		id: strings.TrimSpace(a.Mode + " " + a.Package), kind: a.Package, start: a.TimeStart.Sub(origin).Seconds(),
		length: r.seconds(a.TimeDone.Sub(a.TimeStart).Seconds()),
	}
	if t.code = min(r.seconds(a.CmdReal.Seconds()), t.length); a.Mode != "build" && !strings.Contains(a.Mode, "cgo") {
		t.kind = t.id
	}
	switch {
	case a.hasFailed():
		r.outcomes.failed++
		t.fail()
	case a.CmdReal <= 0:
		if t.fixedAs, t.kind = bookkeeping, ""; a.makesCode() {
			r.outcomes.cached++
		}
	}
	return t
}
