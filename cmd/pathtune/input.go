package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pathtune/pathtune/trace"
)

// addInput makes a command take one INPUT, adds the flags for reading it, and returns what reads it.
func addInput(cmd *cobra.Command) func() (*trace.Run, error) {
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s needs one INPUT, a trace folder or a file, and got %d", cmd.Name(), len(args))
		}
		return nil
	}
	var options trace.Options
	addWord(cmd, &options.Format, "input-format", "auto tells it from the content", word("auto", trace.Format("")), word("otf2", trace.OTF2), word("json", trace.JSON))
	cmd.Flags().BoolVar(&options.WholeRun, "whole-run", false, "include MPI_Init, MPI_Finalize and the code outside them")
	addFlag(cmd, &options.EagerLimit, flagSpec{"eager-limit", "BYTES", fmt.Sprint(trace.DefaultEagerLimit>>10, "KiB"), "a larger send waits for its receive"}, parseSize)
	return func() (*trace.Run, error) {
		if options.EagerLimit == 0 {
			options.EagerLimit = -1
		}
		if terminal, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(terminal.Fd())) {
			progress := &readProgress{terminal: terminal, started: time.Now()}
			defer progress.clear()
			options.Progress = progress.add
		}
		run, err := trace.Read(cmd.Context(), cmd.Flags().Arg(0), options)
		return run, asInputError(err)
	}
}

// readProgress shows a bar once reading has taken long enough to wonder.
type readProgress struct {
	terminal *os.File
	started  time.Time
	mutex    sync.Mutex
	done     int64
	bar      *progressbar.ProgressBar
}

func (p *readProgress) add(bytes int, total int64) {
	const patience, redraw = 200 * time.Millisecond, 100 * time.Millisecond
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.done += int64(bytes); time.Since(p.started) < patience {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription("reading"),
			progressbar.OptionShowBytes(true), progressbar.OptionThrottle(redraw), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(min(p.done, total-1)) // the graph is still to be built, and a bar that cannot be drawn stops nothing
}

func (p *readProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
