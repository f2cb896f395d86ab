// Package scratch makes temporary files and folders that are removed even if a signal ends the program.
// While one exists, a goroutine catches the signals, removes it, and then lets the signal take its course.
package scratch

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// endingSignals leaves out those that the program was started to ignore, as under nohup.
var endingSignals = slices.DeleteFunc([]os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)

// With calls create, which makes a file or folder and returns its path, then fill, and then keep, which moves it to its place.
// Keep may be nil. Whatever is left at the path is removed.
//
// Ctrl-C, SIGTERM or SIGHUP during fill removes it at once, and ends the program. During create or keep the signal waits,
// so that the path is always known, and a result is never half moved.
func With(create func() (string, error), fill func(path string) error, keep func(path string) error) error {
	s := &scratch{}
	stopWatching := s.watchSignals()
	defer stopWatching()

	err := s.uninterrupted(func() (err error) {
		s.path, err = create()
		return err
	})
	if err != nil {
		return err
	}
	err = fill(s.path)
	return s.uninterrupted(func() error {
		if err == nil && keep != nil {
			err = keep(s.path)
		}
		return errors.Join(err, os.RemoveAll(s.path))
	})
}

type scratch struct {
	mutex sync.Mutex
	path  string // empty until it is created
}

func (s *scratch) uninterrupted(step func() error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return step()
}

func (s *scratch) watchSignals() (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, ending := range endingSignals {
		signal.Notify(signals, ending)
	}
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for received := range signals {
			s.mutex.Lock() // for good, so that nothing is kept or reported any more
			s.removeWhileFilled()
			dieOf(received.(syscall.Signal))
		}
	})
	return func() {
		signal.Stop(signals)
		close(signals)
		watcher.Wait()
	}
}

// removeWhileFilled tries again if a folder got a new file while it was being emptied.
func (s *scratch) removeWhileFilled() {
	const mostTries = 100
	for range mostTries {
		if os.RemoveAll(s.path) == nil {
			return
		}
	}
}

// dieOf ends the program by the signal itself, since only that stops a shell's loop around it too.
func dieOf(received syscall.Signal) {
	const shellStatusBase = 128
	signal.Reset(received)
	if syscall.Kill(os.Getpid(), received) == nil {
		time.Sleep(time.Second) // another thread may be the one to get it
	}
	os.Exit(shellStatusBase + int(received))
}
