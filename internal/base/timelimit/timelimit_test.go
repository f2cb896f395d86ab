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
