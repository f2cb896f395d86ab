package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// TimeModels say how the time of a task changes with its number of cores.
type TimeModels struct {
	// Default is for the tasks without a model of their own. If its Model is empty, the flags of its parameters choose one.
	Default taskgraph.Scaling
	// File is the path of a table of models by type or task, or empty.
	File string
}

// TimeModelFlags are the flags that fill in TimeModels.
var TimeModelFlags = []string{"model", "models", "alpha", "parallelism", "variance", "max-cores"}

// molding checks the models, and reads their table.
func (m TimeModels) molding(flags Flags) (advisor.Molding, error) {
	scaling, err := m.defaultScaling(flags)
	if err != nil {
		return advisor.Molding{}, err
	}

	var molding advisor.Molding
	switch {
	case scaling.Model == timemodel.None:
		molding.Rigid = true
	case scaling.Model != "":
		molding.Default = &scaling
		err = scaling.Check()
	}
	if err == nil && m.File != "" {
		molding.Rules, err = readFile(m.File, advisor.ReadModels)
	}
	return molding, err
}

// defaultScaling takes a parameter to name its model, so that --alpha 5% needs no --model amdahl.
func (m TimeModels) defaultScaling(flags Flags) (taskgraph.Scaling, error) {
	scaling := m.Default
	hasDowneyFlags := flags.Has("parallelism", "variance")
	switch {
	case hasDowneyFlags:
		scaling.Model = cmp.Or(scaling.Model, taskgraph.Downey)
	case flags.Has("alpha", "max-cores"):
		scaling.Model = cmp.Or(scaling.Model, taskgraph.Amdahl)
	}

	hasStrayDowneyFlags := hasDowneyFlags && scaling.Model != taskgraph.Downey
	hasStrayAlpha := flags.Has("alpha") && !scaling.Model.TakesAlpha()
	if hasStrayDowneyFlags || hasStrayAlpha {
		return scaling, errors.New("--alpha is for the models amdahl and model2, and --parallelism and --variance are for downey")
	}
	return scaling, nil
}

// mold gives a run's tasks their time models, if any flag asks for that.
func (c *Call) mold(run *trace.Run, molding advisor.Molding) (*trace.Run, error) {
	if !c.Flags.Has(TimeModelFlags...) {
		return run, nil
	}
	c.noteMolding(molding)
	molded, err := advisor.Mold(run, molding)
	return molded, c.badInputOrPinned(err)
}

// readMolded reads the call's one input, and gives it time models.
func (c *Call) readMolded(ctx context.Context, models TimeModels) (*trace.Run, error) {
	molding, err := models.molding(c.Flags)
	if err != nil {
		return nil, err
	}
	run, err := c.read(ctx, c.Inputs[0])
	if err != nil {
		return nil, err
	}
	return c.mold(run, molding)
}

// loadMolded is load for the call's one input, with time models.
func (c *Call) loadMolded(ctx context.Context, in Input, models TimeModels) (*trace.Run, error) {
	molding, err := models.molding(c.Flags)
	if err != nil {
		return nil, err
	}
	run, err := c.load(ctx, c.Inputs[0], in)
	if err != nil {
		return nil, err
	}
	return c.mold(run, molding)
}
