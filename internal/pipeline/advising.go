package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// Rules say what may be tuned, how far, and what makes one plan better than another.
type Rules struct {
	// Options lacks the Limits, which come from LimitsFile, and the Solver. A Top or Rounds of 0 means any number.
	Options    advisor.Options
	LimitsFile string
}

// options returns the Options with their Limits.
func (r Rules) options() (options advisor.Options, err error) {
	options = r.Options
	options.NoDefaults = true // The flags have their own, and --max-improvement 0 means 0.
	if r.LimitsFile != "" {
		options.Limits, err = readFile(r.LimitsFile, advisor.ReadLimits)
	}
	return options, err
}

// Solver names a solver of linear programs.
type Solver string

// The solvers.
const (
	AutoSolver  Solver = "auto" // CLP where it is installed, and else gonum
	GonumSolver Solver = "gonum"
	CLPSolver   Solver = "clp"
)

func (s Solver) find() (lp.Solver, error) {
	switch s {
	case GonumSolver:
		return lp.Gonum(), nil
	case CLPSolver:
		solver, err := lp.CLP()
		return solver, badInput(err)
	}
	return lp.Auto(), nil
}

// Advising is all that leads to a plan. Advise and Report share it.
type Advising struct {
	Input
	Rules
	Solver    Solver
	TimeLimit time.Duration
	// Reschedule is an algorithm with which tuning takes turns, or empty to keep the run's order.
	Reschedule string
	Evolution  sched.Evolution
	TimeModels TimeModels
	// Margin is the share of its peak memory that a workflow's step should ask for on top.
	Margin float64
}

// planner is an Advising whose flags are checked, and whose files are read, but for the runs.
type planner struct {
	Advising
	call    *Call
	options advisor.Options
	// rescheduling is nil if the run keeps its order.
	rescheduling *advisor.Rescheduling
	// isForPage leaves time for the searches behind the charts.
	isForPage bool
}

func newPlanner(c *Call, a Advising) (*planner, error) {
	rescheduling, err := a.reschedulingFor(c)
	if err != nil {
		return nil, err
	}

	a.Options = withImpliedOptions(a.Options, c.Flags)
	if err := a.Options.Check(); err != nil {
		return nil, err
	}
	c.noteMethod(a.Options.Method)
	a.Options.Solver, err = a.Solver.find()
	if err != nil {
		return nil, err
	}
	options, err := a.options()
	if err != nil {
		return nil, err
	}
	return &planner{Advising: a, call: c, options: options, rescheduling: rescheduling}, nil
}

// reschedulingFor returns nil if the run keeps its order. Only a new schedule can give a task other cores, so time models
// imply one.
func (a Advising) reschedulingFor(c *Call) (*advisor.Rescheduling, error) {
	algorithm := a.Reschedule
	hasTimeModels := c.Flags.Has(TimeModelFlags...) && a.TimeModels.Default.Model != timemodel.None
	if hasTimeModels && algorithm == "" {
		if c.Flags.Has(ScopeFlags...) {
			return nil, errors.New("time models are for scheduling anew, which takes no phase")
		}
		algorithm = defaultAlgorithm
		c.Flags = append(c.Flags, Flag{Name: "reschedule", Values: []string{algorithm}}) // A page's heading shows it.
	}
	if algorithm == "" {
		_, err := evolutionFor(algorithm, a.Evolution, c.Flags)
		return nil, err
	}

	platform, err := a.Platform.atMostOne()
	if err != nil {
		return nil, err
	}
	evolution, err := evolutionFor(algorithm, a.Evolution, c.Flags)
	if err != nil {
		return nil, err
	}
	scheduler := sched.Options{Algorithm: algorithm, Seed: a.Platform.Seed, Evolution: evolution}
	return &advisor.Rescheduling{Platform: platform, Scheduler: scheduler}, nil
}

// withImpliedOptions spares the user the flags that follow from others.
func withImpliedOptions(options advisor.Options, flags Flags) advisor.Options {
	if options.Rounds == 0 {
		options.Rounds = advisor.AllRounds
	}

	hasOptionsOfPathMethod := flags.Has("iterate") || options.Ties == advisor.Separate
	if hasOptionsOfPathMethod && !flags.Has("method") {
		options.Method = advisor.PathMethod
	}

	// Each of these limits the number of types in its own way, which the default of --top would get in the way of.
	hasOtherLimit := options.Method == advisor.PathMethod || flags.Has("malus", "budget", "goal")
	if hasOtherLimit && !flags.Has("top") {
		options.Top = 0
	}
	return options
}

// read returns the call's one input, with its time models.
func (p *planner) read(ctx context.Context) (*trace.Run, error) {
	return p.call.readMolded(ctx, p.TimeModels)
}

// plan finds the plan for a run that has been read. It returns the run that the plan is about too.
func (p *planner) plan(ctx context.Context, run *trace.Run) (*trace.Run, *advisor.Plan, error) {
	run, err := p.prepare(ctx, run)
	if err != nil {
		return nil, nil, err
	}
	plan, err := p.search(ctx, run)
	if err != nil {
		return nil, nil, p.call.badInputOrPinned(err)
	}
	if err := p.addRequests(ctx, run, plan); err != nil {
		return nil, nil, badInput(err)
	}
	plan.Warnings = withStop(ctx, plan.Warnings, "some remarks beside the plan may be missing")
	return run, plan, nil
}

func (p *planner) prepare(ctx context.Context, run *trace.Run) (*trace.Run, error) {
	c := p.call
	if p.rescheduling != nil { // The search places the run itself, and takes no phase.
		return c.extractStage(run, p.Platform.Stage, p.rescheduling.Scheduler.Algorithm)
	}
	run, err := c.placeAndRestrict(ctx, run, p.Input)
	if err != nil {
		return nil, err
	}

	// The search does this too, but a page needs the run with the same types as the plan.
	var limited []string
	for _, limit := range p.options.Limits {
		limited = append(limited, limit.Type)
	}
	return transform.SplitOffLimited(run, p.options.By, limited), nil
}

func (p *planner) search(ctx context.Context, run *trace.Run) (*advisor.Plan, error) {
	ctx, stop := timelimit.Share(ctx, mainShareIf(p.isForPage || rundata.Of(run).Usage != nil))
	defer stop()
	if p.rescheduling == nil {
		return advisor.Advise(ctx, run, p.options)
	}

	rescheduling := *p.rescheduling
	rescheduling.Platform = p.Platform.inUnitOf(run, rescheduling.Platform)

	// Moldable tasks start with the cores that they have instead, so that what other cores gain still shows.
	workload, _ := run.Workload()
	if len(rescheduling.Platform.Processors) > 0 && !isMoldable(workload) {
		var err error
		rescheduling.InHand, err = p.call.baseline(ctx, run, rescheduling.Platform, p.Platform.Seed)
		if err != nil {
			return nil, err
		}
	}

	plan, err := advisor.AdviseAndReschedule(ctx, run, p.options, rescheduling)
	if err != nil {
		return nil, err
	}
	p.call.noteRescheduling(run, rescheduling)
	return plan, nil
}
