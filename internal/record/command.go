package record

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// runToEnd outlives the signals that would end pathtune, so that it is the program that ends, and what it has recorded can
// still be written. It hands them on, unless a launcher sends each to the program too.
func (o Options) runToEnd(ctx context.Context, words, environment []string) (int, error) {
	const shellStatusBase = 128
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = environment
	command.Stdin = o.Stdin
	command.Stdout = o.Stdout
	command.Stderr = o.Stderr
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) { // as under nohup, which the command then inherits
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			// A second Ctrl-C would cut mpirun's cleaning up short.
			isFromKeyboard := (s == syscall.SIGINT || s == syscall.SIGQUIT) && isInForeground()
			if o.Launch == nil && !isFromKeyboard {
				_ = command.Process.Signal(s)
			}
		}
	}()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return shellStatusBase + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}

// isInForeground reports whether a terminal signals the command too.
func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int32(group) == int32(unix.Getpgrp())
}
