package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/bench/resultsfile"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/optsched"
	"github.com/pathtune/pathtune/trace"
)

// Shard is one part of the graphs: of every Count graphs, the one at Index, counting from 1.
type Shard struct {
	Index int
	Count int
}

// ParseShard reads a shard as users write it, such as "2/8".
func ParseShard(text string) (Shard, error) {
	var shard Shard
	_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &shard.Index, &shard.Count)
	if err != nil || shard.Index < 1 || shard.Index > shard.Count {
		return shard, errors.New("write it like 2/8, counting from 1")
	}
	return shard, nil
}

func (s Shard) has(graph int) bool { return graph%s.Count == s.Index-1 }

// OptSchedRequest asks for the evaluation of package optsched on many graphs.
type OptSchedRequest struct {
	optsched.Options
	// Folder holds the graphs. If it is empty, the suite of the Seed is generated.
	Folder string
	// MaxTasks leaves out larger graphs, unless it is 0.
	MaxTasks int
	Shard    Shard
	// ResultsFile, if given, gets each graph's results. The graphs that it has already are not done again.
	ResultsFile string
}

// Check reports what is wrong with the request.
func (r OptSchedRequest) Check() error {
	if r.Shard.Count > 1 && r.ResultsFile == "" {
		return errors.New("a shard needs --results FILE, for bench merge")
	}
	return nil
}

// OptSchedSummary is an optsched.Summary with this package's tables, which all suites share.
type OptSchedSummary struct {
	Graphs int     `json:"graphs"`
	Cases  int     `json:"cases"`
	Proved int     `json:"proved"`
	Tables []Table `json:"tables"`
}

// OptSched evaluates a shard of the graphs on all cores.
func OptSched(ctx context.Context, request OptSchedRequest, progress Progress) (OptSchedSummary, []trace.Warning, error) {
	inputs, err := request.inputs(ctx)
	if err != nil {
		return OptSchedSummary{}, nil, err
	}

	results := resultsfile.New(request.settings(inputs))
	err = request.evaluateMissing(ctx, inputs, results, progress)
	if err := cmp.Or(err, results.Close()); err != nil {
		return OptSchedSummary{}, nil, err
	}

	summary, warnings := summariseResults(results)
	return summary, warnings, nil
}

// MergeResults sums up the results files of the shards of one evaluation.
func MergeResults(paths []string) (OptSchedSummary, []trace.Warning, error) {
	results, err := resultsfile.Merge(paths)
	if err != nil {
		return OptSchedSummary{}, nil, err
	}
	summary, warnings := summariseResults(results)
	return summary, warnings, nil
}

func (r OptSchedRequest) inputs(ctx context.Context) ([]Input, error) {
	if r.Folder != "" {
		return InputsIn(ctx, r.Folder)
	}
	var inputs []Input
	for _, graph := range optsched.Suite(r.Seed) {
		inputs = append(inputs, Input{Name: graph.Name, Read: graph.Read})
	}
	return inputs, nil
}

func (r OptSchedRequest) settings(inputs []Input) resultsfile.Settings {
	names := sha256.New()
	for _, input := range inputs {
		fmt.Fprintln(names, input.Name)
	}
	return resultsfile.Settings{
		Graphs:      len(inputs),
		Fingerprint: fmt.Sprintf("%.8x", names.Sum(nil)),
		Seed:        r.Seed,
		Processors:  r.Processors,
		MaxTasks:    cmp.Or(r.MaxTasks, math.MaxInt32),
		Seconds:     r.TimeLimit.Seconds(),
	}
}

func (r OptSchedRequest) evaluateMissing(ctx context.Context, inputs []Input, results *resultsfile.Results, progress Progress) error {
	if r.ResultsFile != "" {
		if err := results.Resume(r.ResultsFile); err != nil {
			return err
		}
	}
	var missing []int
	for index := range inputs {
		if r.Shard.has(index) && !results.Has(index) {
			missing = append(missing, index)
		}
	}

	return parallel.ForEach(ctx, len(missing), progress, func(ctx context.Context, i int) error {
		input := inputs[missing[i]]
		run, err := input.Read()
		if err != nil {
			return err
		}

		result := optsched.Result{Graph: input.Name}
		if run.Graph.Len() <= results.Settings.MaxTasks {
			result.Cases, err = optsched.Evaluate(ctx, run, r.Options)
			if err != nil {
				return fmt.Errorf("%s: %w", input.Name, err)
			}
		}
		return results.Add(resultsfile.Record{Index: missing[i], Result: result})
	})
}

func summariseResults(results *resultsfile.Results) (OptSchedSummary, []trace.Warning) {
	done := results.InOrder()
	public := optsched.Summarise(done)
	summary := OptSchedSummary{Graphs: public.Graphs, Cases: public.Cases, Proved: public.Proved, Tables: []Table{}}
	for _, table := range public.Tables {
		summary.Tables = append(summary.Tables, Table{Name: table.Name, Title: table.Title, Note: table.Note, Cells: table.Cells})
	}

	var warnings []trace.Warning
	settings := results.Settings
	if missing := settings.Graphs - len(done); missing > 0 {
		const text = "%d of the %d graphs are not in these results"
		warnings = append(warnings, warning.PartialResults.New(missing, text, missing, settings.Graphs))
	}
	if tooLarge := len(done) - summary.Graphs; tooLarge > 0 {
		const text = "%d graphs with over %d tasks are left out"
		warnings = append(warnings, warning.GraphsLeftOut.New(tooLarge, text, tooLarge, settings.MaxTasks))
	}
	return summary, warnings
}
