package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
)

func benchCommand() *cobra.Command {
	suites := []*cobra.Command{
		benchAccuracyCommand(), benchAdviceCommand(), benchSchedulersCommand(), benchOptSchedCommand(), benchMergeCommand(), benchEMTSCommand(), benchFilesCommand(), benchPlacementCommand(),
	}
	for _, suite := range suites {
		addResultFile(suite)
	}
	return groupCommand("bench SUITE", "Run a benchmark suite", suites...)
}

// addCharts adds --charts, and returns what draws them.
func addCharts(cmd *cobra.Command) func([]bench.Table) error {
	dir := cmd.Flags().String("charts", "", "write each table as an SVG chart into this `DIR`")
	return func(tables []bench.Table) (err error) {
		warnOfEnding(cmd, *dir, "a folder")
		for i := 0; i < len(tables) && *dir != "" && err == nil; i++ {
			draw := func(w io.Writer) error { return benchreport.Chart(w, tables[i]) }
			err = cmp.Or(os.MkdirAll(*dir, 0o777), writeFile(cmd, filepath.Join(*dir, tables[i].Name+".svg"), draw))
		}
		return err
	}
}
