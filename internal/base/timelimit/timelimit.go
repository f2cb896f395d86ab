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
