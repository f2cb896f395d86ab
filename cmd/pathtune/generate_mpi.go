package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/trace"
)

func generateMPICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mpi [-o DIR | -o FILE.json]",
		Short: "Make up the trace or graph of an MPI program with roles, halo exchanges, barriers and jitter",
		Example: `  pathtune generate mpi --tasks 100000 --types 50 -o made-up
  pathtune generate mpi --ranks 8 --roles 1 -o made-up.json`,
		Args: cobra.NoArgs,
	}
	var program synth.MPI
	flags := cmd.Flags()
	tasks := flags.Int("tasks", 10_000, "about how many tasks in all")
	flags.IntVar(&program.Functions, "types", 50, "how many functions")
	flags.IntVar(&program.Ranks, "ranks", 32, "how many ranks")
	flags.IntVar(&program.Roles, "roles", 4, "how many groups of ranks run different code")
	flags.IntVar(&program.Barrier, "barrier-every", 10, "the steps from one barrier to the next")
	addShare(cmd, &program.Jitter, "jitter", "10%", "how far one call strays from its function's mean")
	flags.Uint64Var(&program.Seed, "seed", 1, "the same seed gives the same run")
	path := flags.StringP("output", "o", "", "write to this `PATH`: an OTF2 archive into a folder, or a graph file if it ends in .json (default: the graph, on standard output)")
	cmd.RunE = func(*cobra.Command, []string) error {
		if *tasks < 1 {
			return errors.New("--tasks must be 1 or more")
		}
		if !flags.Changed("roles") {
			program.Roles = min(program.Roles, program.Ranks, program.Functions)
		}
		program.Steps = max(1, (*tasks-1)/max(program.Ranks, 1)) // and one last task for each rank
		format, err := formatOfMadeUpRun(*path)
		if err != nil {
			return err
		}
		if format == "json" {
			g, err := program.Graph()
			if err != nil {
				return err
			}
			return asInputError(writeFile(cmd, *path, (&trace.Run{Graph: g, Unit: "s", Pinned: true}).WriteJSON))
		}
		if holdsTrace(*path) {
			return inputError{fmt.Errorf("%s: there is a trace here already", *path)}
		}
		if err := program.Check(); err != nil {
			return err
		}
		err = writeFolder(*path, func(folder string) error {
			_, err := program.WriteArchive(folder)
			return err
		})
		return asInputError(err)
	}
	return cmd
}

// formatOfMadeUpRun takes a folder that exists for the archive's, whatever its name.
func formatOfMadeUpRun(path string) (string, error) {
	if isStandardOutput(path) {
		return "json", nil
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return "otf2", nil
	}
	return formatByName(path, "otf2", "json")
}

// holdsTrace reports whether a new archive in a folder would replace files there, or hide the run that it holds.
func holdsTrace(folder string) bool {
	present, _ := fs.Glob(os.DirFS(folder), "traces*")
	return present != nil || trace.WouldChange(filepath.Join(folder, "traces.otf2"), folder, trace.Options{})
}
