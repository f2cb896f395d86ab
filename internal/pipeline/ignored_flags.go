package pipeline

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// A user who types a flag expects it to matter, so one that cannot matter draws a warning. This file has all the rules.
//
// A step tells noteUse whether it had a use for a flag. The flag is ignored if some step says no and none says yes, since
// it is enough that one input of several needs it. A flag that no step speaks of counts as used: a false warning would
// mislead more than a missing one. For the same reason the rules ask what a flag could change, and not what it did.
//
// TestAFlagThatIsSaidToBeIgnoredChangesNothing, in cmd/pathtune, holds the rules against what the commands really write.

// flagUse is what the steps so far have said of a flag that was typed.
type flagUse struct {
	name   string
	isUsed bool
	// whyNot ends the sentence "--name has no effect: ...".
	whyNot string
}

func (c *Call) noteUse(isUsed bool, whyNot string, names ...string) {
	for _, name := range names {
		if !c.Flags.Has(name) {
			continue
		}
		earlier := slices.IndexFunc(c.flagUses, func(use flagUse) bool { return use.name == name })
		if earlier < 0 {
			c.flagUses = append(c.flagUses, flagUse{name: name, isUsed: isUsed, whyNot: whyNot})
		} else if isUsed {
			c.flagUses[earlier].isUsed = true
		}
	}
}

// withIgnoredFlags returns a result's warnings, followed by one for each ignored flag. A request calls it after its last step.
func (c *Call) withIgnoredFlags(warnings []trace.Warning) []trace.Warning {
	warnings = slices.Clip(warnings)
	for _, use := range c.flagUses {
		if !use.isUsed {
			warnings = append(warnings, warning.FlagIgnored.New(1, "--%s has no effect: %s", use.name, use.whyNot))
		}
	}
	return warnings
}

func (c *Call) noteReading(used trace.UsedOptions) {
	c.noteUse(used.WholeRun, "only an OTF2 trace has code before and after the run", "whole-run")
	c.noteUse(used.EagerLimit, "only an OTF2 trace has sends that may wait", "eager-limit")
	c.noteUse(used.Farm, "a task farm can only be found in an OTF2 trace", "farm")
	c.noteUse(used.WithCached, "the input has no cached task with a recorded time", "with-cached")
}

const noCallPaths = "the input does not show which function calls which"

func (c *Call) noteTree(hasTree bool) {
	c.noteUse(hasTree, noCallPaths, "tree")
	c.noteUse(!hasTree || c.output().Format == report.JSON, "a call tree goes by function", "by")
}

func (c *Call) noteRestricting(run *trace.Run) {
	c.noteUse(diagnose.HasCallPaths(run.Graph), noCallPaths, append([]string{"inclusive"}, ownershipFlags...)...)
}

func (c *Call) noteMethod(method advisor.Method) {
	c.noteUse(method == advisor.PathMethod, "it is for --method path", "iterate", "ties")
}

func (c *Call) noteMolding(molding advisor.Molding) {
	c.noteUse(!molding.Rigid, "with --model none, tasks keep their cores", "max-cores")
}

func (c *Call) noteMargin(run *trace.Run) {
	hasPeak := func(usage rundata.Usage) bool { return usage.PeakMemory > 0 }
	c.noteUse(slices.ContainsFunc(rundata.Of(run).Usage, hasPeak), "the input does not show how much memory tasks used", "margin")
}

func (c *Call) noteSeveralRuns() {
	c.noteUse(false, "several runs take no time models", TimeModelFlags...)
	c.noteUse(false, "requests are advised only for one run", "margin")
}

func (c *Call) noteSeed(isUsed bool) {
	c.noteUse(isUsed, "no algorithm that makes random choices runs here", "seed")
}

func (c *Call) noteBandwidth(isUsed bool) {
	c.noteUse(isUsed, "the tasks send each other no data, and are sent no files", "bandwidth")
}

// noteGraphFile is for a graph file that is written, since that keeps the bandwidth of each processor.
func (c *Call) noteGraphFile() { c.noteBandwidth(true) }

// noteScheduling is for a run, as it was before an algorithm scheduled it.
func (c *Call) noteScheduling(run *trace.Run, algorithm string) {
	if !c.Flags.Has("seed", "bandwidth") && !c.Flags.Has(EvolutionFlags...) {
		return // This spares a copy of the graph.
	}
	workload := sched.Untimed(run.Workload())
	sendsFiles := sched.SendsFiles(workload, algorithm)

	isRandom := isEMTS(algorithm) || slices.Contains([]string{defaultAlgorithm, "exact", "climb"}, algorithm)
	c.noteSeed(isRandom && !sendsFiles)
	c.noteBandwidth(sendsFiles || movesData(workload))

	c.noteUse(isMoldable(workload), "no task has a time model, so there are no cores to choose", EvolutionFlags...)
	c.noteUse(c.Flags.Has("time-limit"), "", "generations") // It may keep the search from running to that limit.
}

// noteBaseline is for a run's baseline on a platform. A bandwidth may decide whether that takes a scheduler.
func (c *Call) noteBaseline(run *trace.Run, platform sched.Platform) {
	if c.Flags.Has("bandwidth") {
		withoutBandwidth := sched.Uniform(len(platform.Processors))
		c.noteBandwidth(transform.NeedsNoScheduler(run, platform) != transform.NeedsNoScheduler(run, withoutBandwidth))
	}
}

// noteRescheduling is for tuning in turns with scheduling. Before it starts, that puts moldable tasks on the platform,
// by the default algorithm.
func (c *Call) noteRescheduling(run *trace.Run, rescheduling advisor.Rescheduling) {
	c.noteScheduling(run, rescheduling.Scheduler.Algorithm)
	c.noteBaseline(run, rescheduling.Platform)
	if c.Flags.Has("seed") && len(rescheduling.Platform.Processors) > 0 {
		workload, _ := run.Workload()
		c.noteSeed(isMoldable(workload))
	}
}

// notePage is for the page's comparison of tuning with a new schedule, which any scope leaves out, and for its source text.
func (c *Call) notePage(run *trace.Run, overview *reportdata.Overview) {
	c.noteUse(true, "", ScopeFlags...)
	c.noteUse(overview.Code.HasLines(), "the run does not say in which lines its time is spent", "with-source")
	hasScheduleOfItsOwn := overview.Rescheduled != nil && overview.Plan.Loop == nil
	if hasScheduleOfItsOwn {
		c.noteScheduling(run, defaultAlgorithm)
	}
}

func isMoldable(workload *taskgraph.Workload) bool {
	return slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Scaling != nil })
}

func movesData(workload *taskgraph.Workload) bool {
	hasSize := func(d taskgraph.Dependency) bool { return d.Delay > 0 || d.Bytes > 0 }
	readsFiles := func(job taskgraph.Job) bool { return len(job.Inputs) > 0 }
	return slices.ContainsFunc(workload.Dependencies, hasSize) || slices.ContainsFunc(workload.Jobs, readsFiles)
}

func (c *Call) noteRankPlacement(algorithm string, genetic placement.Genetic) {
	c.noteSeed(slices.Contains([]string{defaultAlgorithm, "genetic", "anneal"}, algorithm))
	c.noteUse(genetic.Selection == placement.Tournament, "it is for --selection tournament", "tournament")
}

func (c *Call) noteScenario(run *trace.Run, scenario advisor.Scenario) {
	c.noteUse(graph.Of(run.Graph).HasStreams(), "the run has no work on a GPU", "launches", "copies")
	if !c.Flags.Has("network") {
		return
	}
	// A delay counts only between processors, so a move may bring one into the graph.
	mayCommunicate := len(scenario.Moves) > 0 || communicates(run.Graph)
	c.noteUse(mayCommunicate, "the run spends no time on communication", "network")
}

func communicates(g *taskgraph.Graph) bool {
	for _, function := range g.Calls().Functions {
		if replay.IsCommunication(function) {
			return true
		}
	}
	hasDelays := slices.ContainsFunc(graph.Of(g).Edges.Delay, func(delay float64) bool { return delay > 0 })
	return hasDelays && !graph.Of(g).HasStreams() // Those of launches are no communication.
}

func (c *Call) noteGeneratedGraphs(areGenerated bool) {
	c.noteUse(areGenerated, "the inputs take the place of generated graphs", "graphs", "seed")
}
