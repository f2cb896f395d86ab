// Package parallel shares independent pieces of work among the cores.
// The pieces are numbered, and each writes its result under its own number, so the outcome does not depend on their timing.
package parallel

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// mostAtOnce bounds the files that are open, where each piece reads one.
const mostAtOnce = 64

// ForEach calls do for each index below count, and stops at the first error.
// Progress, which may be nil, is called with 1 as each piece ends, from several goroutines at once.
func ForEach(ctx context.Context, count int, progress func(done int, total int64), do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))

	for i := range count {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if progress != nil {
				defer progress(1, int64(count))
			}
			return do(ctx, i)
		})
	}
	return group.Wait()
}
