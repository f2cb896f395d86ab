package pipeline

import (
	"errors"
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/requests"
)

// The exit statuses of a command that fails. They are released, and stay.
const (
	StatusBadInput    = 1 // a file cannot be used
	StatusWrongCall   = 2 // the flags or arguments are wrong
	StatusCheckFailed = 3 // verify found less gain than --fail-below
)

// StatusError ends a command with an exit status. Its Cause is nil if there is nothing to say.
type StatusError struct {
	Status int
	Cause  error
}

func (e *StatusError) Error() string {
	if e.Cause == nil {
		return fmt.Sprint("exit status ", e.Status)
	}
	return e.Cause.Error()
}

func (e *StatusError) Unwrap() error { return e.Cause }

// badInput marks an error as the fault of a file, and not of the call. It leaves nil as it is.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return &StatusError{Status: StatusBadInput, Cause: err}
}

// aboutInput is badInput for an error that does not name the input yet.
func (c *Call) aboutInput(err error) error {
	if err == nil {
		return nil
	}
	return badInput(fmt.Errorf("%s: %w", c.Inputs[0], err))
}

// badInputOrPinned is badInput for a step that moves tasks. Its errors name their file, except that for a traced program.
func (c *Call) badInputOrPinned(err error) error {
	if errors.Is(err, advisor.ErrPinned) {
		return c.aboutInput(err)
	}
	return badInput(err)
}

// aboutSettings tells a run that has no engine from settings that are wrong.
func (c *Call) aboutSettings(err error) error {
	if errors.Is(err, requests.ErrNoEngine) {
		return c.aboutInput(err)
	}
	return err
}
