package symbols

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// serve makes a local server the only one of debuginfod, with an empty cache. It returns the count of its requests.
func serve(t *testing.T, handle http.HandlerFunc) *atomic.Int64 {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("DEBUGINFOD_URLS", server.URL+"/")
	t.Setenv("DEBUGINFOD_CACHE_PATH", t.TempDir())
	return &requests
}

func TestDebuginfod(t *testing.T) {
	full := compile(t, "gcc -g -Wl,--build-id calls.c")
	bare := stripped(t, full)
	hasLines := func(path string, servers *Debuginfod) bool {
		table, err := Open(path, servers)
		return err == nil && table.debug != nil
	}

	t.Run("is asked once, and only about a stripped file", func(t *testing.T) {
		wanted := fmt.Sprintf("/buildid/%x/debuginfo", buildID(openELF(t, full)))
		requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == wanted {
				http.ServeFile(w, r, full)
			}
		})
		if !hasLines(full, DebuginfodFromEnvironment()) || requests.Load() != 0 {
			t.Error("a file with its own lines was asked about")
		}
		for range 2 {
			if !hasLines(bare, DebuginfodFromEnvironment()) || requests.Load() != 1 {
				t.Errorf("no lines, or %d requests", requests.Load())
			}
		}
		t.Setenv("DEBUGINFOD_URLS", "")
		if hasLines(bare, DebuginfodFromEnvironment()) {
			t.Error("it is used without the variable")
		}
	})

	t.Run("may not give another build", func(t *testing.T) {
		other := compile(t, "gcc -g -Wl,--build-id empty.c")
		requests := serve(t, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, other) })
		if hasLines(bare, DebuginfodFromEnvironment()) || requests.Load() != 1 {
			t.Errorf("lines, or %d requests", requests.Load())
		}
	})

	t.Run("has one time limit for all files", func(t *testing.T) {
		requests := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		servers := DebuginfodFromEnvironment()
		servers.timeLeft = 50 * time.Millisecond
		for range 2 {
			if hasLines(bare, servers) || requests.Load() > 1 {
				t.Errorf("lines, or %d requests", requests.Load())
			}
		}
	})
}
