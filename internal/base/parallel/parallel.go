// Package parallel shares independent pieces of work among the cores.
package parallel

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// mostAtOnce bounds the files that are open, where each piece reads one.
const mostAtOnce = 64

// ForEach runs do for each index, and stops at the first error. Progress, which may be nil, is told of each.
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
