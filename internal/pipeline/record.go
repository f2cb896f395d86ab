package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/trace"
)

// Record asks for the trace of a program. The call's inputs are the command that starts it.
type Record struct {
	// Options lacks the Command, its Launch and its output, which come from the call.
	Options record.Options
	Repeats int
	// Unfinished, if not empty, is the folder of a recording that was killed. Its trace is written, and nothing runs.
	Unfinished string
}

// Run implements Request.
func (r *Record) Run(ctx context.Context, c *Call) error {
	rec := recorder{call: c, options: r.Options}
	switch {
	case r.Unfinished != "" && (len(c.Inputs) > 0 || len(c.Flags) > 1):
		return errors.New("--finish takes no command and no other flag")
	case r.Unfinished != "":
		return badInput(rec.writeArchives(r.Unfinished))
	case len(c.Inputs) == 0:
		return errors.New("record needs a command, as in: pathtune record -o before -- mpirun -np 4 ./app")
	case r.Repeats < 1:
		return errors.New("--repeat needs at least 1 run")
	}

	options := &rec.options
	options.Command = c.Inputs
	options.Compiler = cmp.Or(options.Compiler, os.Getenv("MPICC"))
	options.Stdout = c.Stdout
	options.Stderr = c.Stderr
	options.Launch = record.FindLaunch(c.Inputs)
	if options.Launch != nil {
		return rec.recordOneRank(ctx, r.Repeats)
	}

	options.Folder = cmp.Or(options.Folder, time.Now().Format("pathtune-20060102-150405"))
	if r.Repeats > 1 {
		return rec.repeat(ctx, r.Repeats)
	}
	return rec.recordOnce(ctx)
}

// recorder makes one recording, or a folder of them.
type recorder struct {
	call    *Call
	options record.Options
	// isOneOfSeveral holds back the hint at the next command until all runs are there.
	isOneOfSeveral bool
}

// say writes to standard error, since standard output is the program's.
func (r recorder) say(format string, args ...any) {
	fmt.Fprintf(r.call.Stderr, "pathtune: "+format+"\n", args...)
}

func (r recorder) recordOnce(ctx context.Context) error {
	status, err := record.Run(ctx, r.options)
	if err != nil {
		return badInput(err)
	}
	return r.conclude(status)
}

// conclude writes the trace of a program that has ended. Other jobs may hang on its exit status, so that is handed on
// even where the recorder stayed out.
func (r recorder) conclude(status int) error {
	folder := r.options.Folder
	err := r.writeArchives(folder)
	if errors.Is(err, record.ErrNothingRecorded) {
		record.Discard(folder)
		return &StatusError{Status: status, Cause: err}
	}
	if err != nil {
		err = fmt.Errorf("%w; the recording is kept, for: pathtune record --finish %s", err, printable.Shell(folder))
	}
	if status != 0 {
		return &StatusError{Status: status, Cause: err}
	}
	return badInput(err)
}

// repeat stops at the first run that fails.
func (r recorder) repeat(ctx context.Context, runs int) error {
	folder := r.options.Folder
	if err := record.CheckFolder(folder); err != nil {
		return badInput(err)
	}
	for run := 1; run <= runs; run++ {
		one := r
		one.options.Folder = filepath.Join(folder, fmt.Sprint("run", run))
		one.isOneOfSeveral = true
		if err := one.recordOnce(ctx); err != nil {
			_ = os.Remove(folder) // This succeeds only if it is empty.
			return err
		}
	}
	r.say("recorded %s; next: pathtune advise %s", units.Count(runs, "run"), printable.Shell(folder))
	return nil
}

// recordOneRank is for a launcher that has started pathtune itself for each rank. The last to end writes the trace.
func (r recorder) recordOneRank(ctx context.Context, repeats int) error {
	launch := r.options.Launch
	ranksCanAgreeOnFolder := r.options.Folder != "" || launch.Name != ""
	if repeats > 1 || !ranksCanAgreeOnFolder {
		return r.failOnce(StatusWrongCall, errors.New("under a launcher, record needs -o and takes no --repeat; "+
			"or put the launcher after it, as in: pathtune record -o before -- srun ./app"))
	}
	r.options.Folder = cmp.Or(r.options.Folder, "pathtune"+launch.Name)

	status, err := record.Run(ctx, r.options)
	if err != nil {
		return r.failOnce(StatusBadInput, err)
	}
	isLast, err := launch.IsLastToEnd(r.options.Folder)
	if !isLast {
		return &StatusError{Status: status, Cause: err}
	}
	return r.conclude(status)
}

// failOnce leaves it to the first rank to say what is wrong for all. A launcher may kill all ranks when one fails, so
// the others give it time. A file that a node cannot reach is that node's own trouble, and it says so itself.
func (r recorder) failOnce(status int, err error) error {
	const timeToSpeak = 2 * time.Second
	if r.options.Launch.Rank == 0 {
		return &StatusError{Status: status, Cause: err}
	}
	time.Sleep(timeToSpeak)
	if _, isAboutFile := errors.AsType[*os.PathError](err); isAboutFile {
		return &StatusError{Status: status, Cause: err}
	}
	return &StatusError{Status: status}
}

// writeArchives turns what the program's processes have left in a folder into OTF2, and says what was recorded.
func (r recorder) writeArchives(folder string) error {
	began := time.Now()
	progress, clearProgress := r.call.startLoggedProgress("writing the archive")
	archives, err := record.Finish(folder, progress)
	clearProgress()

	r.sayCost(archives, time.Since(began))
	for _, archive := range archives {
		r.sayRecorded(archive)
	}
	return err
}

func (r recorder) sayRecorded(archive record.Archive) {
	for _, doubt := range archive.Doubts {
		r.call.warn(trace.Warning{Message: doubt})
	}
	recorded := units.Count(archive.Processes, "process")
	if archive.Ranks > 0 {
		recorded = units.Count(archive.Ranks, "rank")
	}
	if r.isOneOfSeveral {
		r.say("recorded %s in %s", recorded, printable.Text(archive.Folder))
	} else {
		r.say("recorded %s; next: pathtune advise %s", recorded, printable.Shell(archive.Folder))
	}
}

// sayCost says nothing of a conversion that is too small to plan a job's time or disk for.
func (r recorder) sayCost(archives []record.Archive, took time.Duration) {
	const megabyte = 1e6
	const noticeableBytes = 10 * megabyte
	var spoolBytes, archiveBytes float64
	for _, archive := range archives {
		spoolBytes += float64(archive.SpoolBytes)
		archiveBytes += float64(archive.Bytes)
	}
	if spoolBytes >= noticeableBytes {
		r.say("turning %.1f MB of spool into an archive of %.1f MB took %.2f s", spoolBytes/megabyte, archiveBytes/megabyte, took.Seconds())
	}
}
