// Package timelimit lets several searches share one time limit.
// Each gets a context with an earlier deadline, so that what it does not use is left to the others.
package timelimit

import (
	"context"
	"time"
)

// Share returns a context that ends after a share of the time that is left, so that the searches which follow have the rest.
// Without a deadline, it is the context itself.
func Share(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, isLimited := ctx.Deadline()
	if !isLimited || share >= 1 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}

// Await returns what work gives, or false as soon as the context ends. It is for long passes that are of no use from then on.
// The work is then left to end by itself, so it must change nothing that others use.
func Await[T any](ctx context.Context, work func() T) (result T, isDone bool) {
	if ctx.Err() != nil {
		return result, false
	}
	results := make(chan T, 1)
	go func() { results <- work() }()
	select {
	case result = <-results:
	case <-ctx.Done():
	}
	return result, ctx.Err() == nil
}
