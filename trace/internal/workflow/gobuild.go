package workflow

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var goBuildStart = regexp.MustCompile(`(?s)^\[\s*\{.*"Mode"\s*:`)

// IsGoBuild reports whether a text begins like the go command's action graph.
func IsGoBuild(head []byte) bool { return goBuildStart.Match(head) }

// goAction is one step of a build, as the go command writes it.
type goAction struct {
	ID        int
	Mode      string // such as "build" or "link"
	Package   string
	ActionID  string // the hash of its inputs, once they are there
	BuildID   string // the hash of its result
	Deps      []int
	Failed    bool
	TimeStart time.Time
	TimeDone  time.Time
	CmdReal   time.Duration // the time of its commands, which is 0 if its result was in the cache
}

func (a goAction) makesCode() bool { return a.Mode == "build" || a.Mode == "link" }

// hasFailed goes by a missing result too, since the go command leaves Failed unset.
func (a goAction) hasFailed() bool {
	ranWithoutResult := a.CmdReal > 0 && a.ActionID != "" && a.BuildID == ""
	return a.Failed || a.makesCode() && ranWithoutResult
}

// wasSkipped reports whether the build never got to the action. Those behind a failure have times, but no inputs.
func (a goAction) wasSkipped(hasBuildFailed bool) bool {
	lacksInputs := a.makesCode() && a.ActionID == "" && a.CmdReal == 0
	return a.TimeStart.IsZero() || a.TimeDone.IsZero() || hasBuildFailed && lacksInputs
}

type goBuildReader struct {
	*record
	taskOf map[int]int // by the action's ID; leftOut if it was skipped
}

// ReadGoBuild reads what go build -debug-actiongraph writes. The path is for messages.
func ReadGoBuild(path string, text []byte) (*ingest.Result, error) {
	var actions []goAction
	if err := json.Unmarshal(text, &actions); err != nil {
		return nil, textfile.JSONError(path, text, err)
	}

	r := goBuildReader{record: newRecord(path), taskOf: map[int]int{}}
	if err := r.readTasks(actions); err != nil {
		return nil, err
	}
	if len(r.tasks) == 0 {
		return nil, r.errorf("no action has a start and an end: the build did not run, or was stopped")
	}
	if !slices.ContainsFunc(r.tasks, func(t task) bool { return t.code > 0 }) {
		return nil, r.errorf("no command completed: %d failed, %d cached; go build -a builds everything anew",
			r.outcomes.failed, r.outcomes.cached)
	}

	if err := r.readEdges(actions); err != nil {
		return nil, err
	}
	r.hasStarts = true
	makeIDsUnique(r.tasks)
	return r.build()
}

func (r *goBuildReader) readTasks(actions []goAction) error {
	hasBuildFailed := slices.ContainsFunc(actions, goAction.hasFailed)
	var origin time.Time
	for _, action := range actions {
		if _, isRepeated := r.taskOf[action.ID]; isRepeated {
			return r.errorf("two actions have the ID %d", action.ID)
		}
		if strings.TrimSpace(action.Mode) == "" {
			return r.errorf("action %d has no Mode", action.ID)
		}
		if action.wasSkipped(hasBuildFailed) {
			r.taskOf[action.ID] = leftOut
			r.outcomes.aborted++
			continue
		}

		if len(r.tasks) == 0 {
			origin = action.TimeStart
		}
		r.taskOf[action.ID] = r.add(r.newTask(action, origin))
	}
	return nil
}

func (r *goBuildReader) newTask(action goAction, origin time.Time) task {
	t := task{
		id:     strings.TrimSpace(action.Mode + " " + action.Package),
		start:  action.TimeStart.Sub(origin).Seconds(),
		length: r.outcomes.nonNegative(action.TimeDone.Sub(action.TimeStart).Seconds()),
	}
	t.code = min(r.outcomes.nonNegative(action.CmdReal.Seconds()), t.length)

	// All that compiles a package is tuned together, its cgo steps included. Linking it is another matter.
	t.kind = t.id
	if action.Mode == "build" || strings.Contains(action.Mode, "cgo") {
		t.kind = action.Package
	}

	switch {
	case action.hasFailed():
		r.outcomes.failed++
		t.fail()
	case action.CmdReal <= 0:
		t.overhead = bookkeeping
		t.kind = ""
		if action.makesCode() {
			r.outcomes.cached++
		}
	}
	return t
}

func (r *goBuildReader) readEdges(actions []goAction) error {
	for _, action := range actions {
		to := r.taskOf[action.ID]
		for _, dependency := range action.Deps {
			from, isKnown := r.taskOf[dependency]
			if !isKnown {
				return r.errorf("action %d depends on action %d, which does not exist", action.ID, dependency)
			}
			if from != leftOut && to != leftOut {
				r.link(from, to)
			}
		}
	}
	return nil
}
