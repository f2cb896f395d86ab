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
// still be written.
func (o Options) runToEnd(ctx context.Context, words, environment []string) (status int, err error) {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = environment
	command.Stdin = o.Stdin
	command.Stdout = o.Stdout
	command.Stderr = o.Stderr

	signals := catchEndingSignals()
	defer close(signals)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, err
	}
	go o.forwardSignals(signals, command.Process)

	err = command.Wait()
	if command.ProcessState == nil {
		return 0, err
	}
	return shellStatus(command.ProcessState), nil
}

func catchEndingSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, ending := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(ending) { // One that is ignored, as under nohup, must stay so for the command to inherit that.
			signal.Notify(signals, ending)
		}
	}
	return signals
}

// forwardSignals hands on those that the program does not get by itself, from a launcher or from the keyboard.
// A second Ctrl-C would cut mpirun's cleaning up short.
func (o Options) forwardSignals(signals <-chan os.Signal, program *os.Process) {
	for received := range signals {
		isFromKeyboard := (received == syscall.SIGINT || received == syscall.SIGQUIT) && isInForeground()
		if o.Launch == nil && !isFromKeyboard {
			_ = program.Signal(received) // It may have ended already.
		}
	}
}

func shellStatus(state *os.ProcessState) int {
	const signalBase = 128
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalBase + int(status.Signal())
	}
	return state.ExitCode()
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
