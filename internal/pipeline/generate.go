package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/optsched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// GenerateMPI asks for the made-up run of an MPI program.
type GenerateMPI struct {
	// Program lacks its Steps, which follow from about how many Tasks there are to be.
	Program synth.MPI
	Tasks   int
	// Path is a folder for an OTF2 archive, or a graph file. It is empty for the graph on standard output.
	Path string
}

// Run implements Request.
func (g *GenerateMPI) Run(_ context.Context, c *Call) error {
	if g.Tasks < 1 {
		return errors.New("--tasks must be 1 or more")
	}
	program := g.Program
	if !c.Flags.Has("roles") { // The default must not refuse a small program.
		program.Roles = min(program.Roles, program.Ranks, program.Functions)
	}
	program.Steps = max(1, (g.Tasks-1)/max(program.Ranks, 1)) // Each rank has one more task after its last step.

	isArchive, err := g.asksForArchive()
	if err != nil {
		return err
	}
	if isArchive {
		return writeArchive(g.Path, program)
	}
	graph, err := program.Graph()
	if err != nil {
		return err
	}
	run := &trace.Run{Graph: graph, Unit: "s", Pinned: true}
	return c.writeFile(g.Path, run.WriteJSON)
}

// asksForArchive takes a folder that exists for the archive's, whatever its name.
func (g *GenerateMPI) asksForArchive() (bool, error) {
	if isStandardOutput(g.Path) {
		return false, nil
	}
	info, err := os.Stat(g.Path)
	if err == nil && info.IsDir() {
		return true, nil
	}
	format, err := outfile.FormatByName(g.Path, trace.OTF2, trace.JSON)
	return format == trace.OTF2, err
}

func writeArchive(folder string, program synth.MPI) error {
	if holdsTrace(folder) {
		return badInput(fmt.Errorf("%s: there is a trace here already", folder))
	}
	if err := program.Check(); err != nil {
		return err
	}
	return badInput(outfile.WriteFolder(folder, func(hidden string) error {
		_, err := program.WriteArchive(hidden)
		return err
	}))
}

// holdsTrace reports whether a new archive in a folder would replace files there, or hide the run that it holds.
func holdsTrace(folder string) bool {
	present, _ := fs.Glob(os.DirFS(folder), "traces*")
	return present != nil || trace.WouldChange(filepath.Join(folder, "traces.otf2"), folder, trace.Options{})
}

// GenerateOptSched asks for the graphs of the OptSched suite, in a new or empty Folder.
type GenerateOptSched struct {
	Seed   uint64
	Folder string
}

// Run implements Request.
func (g *GenerateOptSched) Run(_ context.Context, c *Call) error {
	if entries, _ := os.ReadDir(g.Folder); len(entries) > 0 {
		return badInput(fmt.Errorf("%s: the folder is not empty", g.Folder))
	}
	c.warnOfEnding(g.Folder, "a folder")
	return badInput(outfile.WriteFolder(g.Folder, g.writeSuite))
}

// writeSuite works through an os.Root, which cannot make the folder anew once Ctrl-C has removed it.
func (g *GenerateOptSched) writeSuite(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, input := range optsched.Suite(g.Seed) {
		run, err := input.Read()
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := run.WriteJSON(&text); err != nil {
			return err
		}
		if err := root.MkdirAll(filepath.Dir(input.Name), 0o777); err != nil {
			return err
		}
		if err := root.WriteFile(input.Name, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// GenerateFiles asks for independent tasks that share files, with their workers.
type GenerateFiles struct {
	Sweep synth.Sweep
	// File is empty for standard output.
	File string
}

// Run implements Request.
func (g *GenerateFiles) Run(_ context.Context, c *Call) error {
	if _, err := outfile.FormatByName(g.File, ExportJSON); err != nil { // A drawing has no place for the files.
		return err
	}
	workload, workers, err := g.Sweep.Generate()
	if err != nil {
		return err
	}
	return c.writeMadeUpGraph(g.File, workload, workers)
}

// MoldableShape is a kind of graph that GenerateMoldable makes.
type MoldableShape uint8

// The shapes.
const (
	FFT MoldableShape = iota
	Strassen
	DAGGEN
)

// GenerateMoldable asks for a graph of moldable tasks.
type GenerateMoldable struct {
	Shape MoldableShape
	Costs synth.Costs
	// Points is only for an FFT, and Random only for DAGGEN.
	Points int
	Random synth.DAGGEN
	// File is empty for standard output.
	File string
}

// Run implements Request.
func (g *GenerateMoldable) Run(_ context.Context, c *Call) error {
	workload, err := g.workload()
	if err != nil {
		return err
	}
	return c.writeMadeUpGraph(g.File, workload, taskgraph.Placement{})
}

func (g *GenerateMoldable) workload() (*taskgraph.Workload, error) {
	switch g.Shape {
	case FFT:
		return g.Costs.FFT(g.Points)
	case Strassen:
		return g.Costs.Strassen(), nil
	}
	return g.Costs.Random(g.Random)
}

func (c *Call) writeMadeUpGraph(path string, workload *taskgraph.Workload, placement taskgraph.Placement) error {
	run, err := new(trace.Run).WithWorkload(workload, placement)
	if err != nil {
		return err
	}
	return c.writeGraph(path, run)
}
