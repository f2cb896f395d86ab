package timelimit_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pathtune/pathtune/internal/base/timelimit"
)

func TestAShareIsOfTheTimeThatIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		whole, stop := context.WithTimeout(t.Context(), 10*time.Second)
		defer stop()
		time.Sleep(2 * time.Second)

		part, stopPart := timelimit.Share(whole, 0.25)
		defer stopPart()
		start := time.Now()
		<-part.Done()
		if got := time.Since(start); got != 2*time.Second || whole.Err() != nil {
			t.Errorf("it ended after %v, and the whole has %v", got, whole.Err())
		}
	})
}

func TestWorkIsAwaitedOnlyUntilTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), 5*time.Second)
		defer stop()
		work := func() int {
			time.Sleep(3 * time.Second)
			return 7
		}

		start := time.Now()
		first, isFirstDone := timelimit.Await(ctx, work)
		_, isSecondDone := timelimit.Await(ctx, work)
		if waited := time.Since(start); first != 7 || !isFirstDone || isSecondDone || waited != 5*time.Second {
			t.Errorf("got %d, %v and %v after %v", first, isFirstDone, isSecondDone, waited)
		}
		time.Sleep(time.Second) // so that the second ends within the test
	})
}
