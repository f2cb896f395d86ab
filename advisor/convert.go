package advisor

import (
	"errors"

	"github.com/pathtune/pathtune/internal/naming"
)

// The types of this package are released, and those of the internal packages may change. So results are copied from one
// to the other. Where both have the same fields, that is a conversion, and the compiler keeps them in step.

// convert returns nil for nil.
func convert[From, To any](list []From, convertOne func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convertOne(item)
	}
	return converted
}

// NameError reports a name that stands for no code that can be tuned.
type NameError struct {
	Name   string
	reason string
}

func (e *NameError) Error() string { return e.reason }

// withNameError turns an error about a name into a *NameError with the same text, and returns any other as it is.
func withNameError(err error) error {
	if wrong, isAboutName := errors.AsType[*naming.Error](err); isAboutName {
		return &NameError{Name: wrong.Name, reason: err.Error()}
	}
	return err
}
