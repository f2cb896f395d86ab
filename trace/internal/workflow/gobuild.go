package workflow

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

type goAction struct {
	ID                  int
	Mode, Package       string
	Deps                []int
	Failed              bool
	TimeStart, TimeDone time.Time
	CmdReal             time.Duration
}

// ReadGoBuild reads what go build -debug-actiongraph writes. The path is for messages.
func ReadGoBuild(path string, text []byte) (*ingest.Result, error) {
	var actions []goAction
	if err := json.Unmarshal(text, &actions); err != nil {
		return nil, textfile.JSONError(path, text, err)
	}
	r, index := newRecord(path), map[int]int{}
	var origin time.Time
	for _, a := range actions {
		if _, repeated := index[a.ID]; repeated {
			return nil, r.errorf("two actions have the ID %d", a.ID)
		}
		if index[a.ID] = len(r.tasks); a.TimeStart.IsZero() || a.TimeDone.IsZero() {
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
	case a.Failed:
		r.outcomes.failed++
		t.fail()
	case a.CmdReal <= 0:
		if t.fixedAs, t.kind = bookkeeping, ""; a.Mode == "build" || a.Mode == "link" {
			r.outcomes.cached++
		}
	}
	return t
}
