package main

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// startProgress shows a bar on a terminal, once the work has taken long enough to wonder.
// It returns what to tell of each step, which is nil if there is no terminal, and what clears the bar.
func startProgress(cmd *cobra.Command, what string, inBytes bool) (add func(steps int, total int64), finish func()) {
	const patience, redraw = 200 * time.Millisecond, 100 * time.Millisecond
	terminal := cmd.ErrOrStderr()
	if !isTerminal(terminal) {
		return nil, func() {}
	}
	var mutex sync.Mutex
	var bar *progressbar.ProgressBar
	started, done := time.Now(), int64(0)
	add = func(steps int, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		if done += int64(steps); time.Since(started) < patience {
			return
		}
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(what),
				progressbar.OptionShowBytes(inBytes), progressbar.OptionThrottle(redraw), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set64(min(done, total-1)) // more work follows the last step, and a bar that cannot be drawn stops nothing
	}
	return add, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}

// startLongProgress is startProgress for work in a batch job, whose log gets a line now and then in place of the bar.
func startLongProgress(cmd *cobra.Command, what string) (add func(bytes int, total int64), finish func()) {
	const betweenLines = 10 * time.Second
	if isTerminal(cmd.ErrOrStderr()) {
		return startProgress(cmd, what, true)
	}
	var mutex sync.Mutex
	lastLine, done := time.Now(), int64(0)
	add = func(bytes int, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += int64(bytes)
		if time.Since(lastLine) >= betweenLines {
			lastLine = time.Now()
			cmd.PrintErrf("pathtune: %s: %d%%\n", what, min(99, 100*done/max(total, 1)))
		}
	}
	return add, func() {}
}
