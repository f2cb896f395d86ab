package pipeline

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// How often progress is shown. All three are judgements, and change no result.
const (
	barDelay       = 200 * time.Millisecond // work that is done sooner needs no bar
	barRedrawEvery = 100 * time.Millisecond
	logLineEvery   = 10 * time.Second
)

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// progressFunc is told of each batch of work that is done, possibly from several goroutines at once.
type progressFunc = func(done int, total int64)

// progressUnit is what a bar counts.
type progressUnit uint8

const (
	inSteps progressUnit = iota
	inBytes
)

// startProgress shows a bar on a terminal. It returns what to tell of the work, and what clears the bar.
// Without a terminal the first is nil, which spares the workers the calls.
func (c *Call) startProgress(what string, unit progressUnit) (add progressFunc, finish func()) {
	if !isTerminal(c.Stderr) {
		return nil, func() {}
	}
	var mutex sync.Mutex
	var bar *progressbar.ProgressBar
	var done int64
	started := time.Now()

	add = func(batch int, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += int64(batch)
		if time.Since(started) < barDelay {
			return
		}
		if bar == nil {
			bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(c.Stderr), progressbar.OptionSetDescription(what),
				progressbar.OptionShowBytes(unit == inBytes), progressbar.OptionThrottle(barRedrawEvery), progressbar.OptionClearOnFinish())
		}
		// More work follows the last batch, so the bar never fills. One that cannot be drawn stops nothing.
		_ = bar.Set64(min(done, total-1))
	}
	finish = func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
	return add, finish
}

// startLoggedProgress is startProgress for work that may run in a batch job. Its log gets a line now and then.
func (c *Call) startLoggedProgress(what string) (add progressFunc, finish func()) {
	if isTerminal(c.Stderr) {
		return c.startProgress(what, inBytes)
	}
	var mutex sync.Mutex
	var done int64
	lastLine := time.Now()

	add = func(bytes int, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += int64(bytes)
		if time.Since(lastLine) >= logLineEvery {
			lastLine = time.Now()
			percent := min(99, 100*done/max(total, 1))
			fmt.Fprintf(c.Stderr, "pathtune: %s: %d%%\n", what, percent)
		}
	}
	return add, func() {}
}
