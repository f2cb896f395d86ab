package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/pathtune/pathtune/internal/testenv"
)

// tab is one of a headless Chromium. Its test fails if a page logs anything, opens a dialog or asks for anything but itself.
type tab struct {
	*testing.T
	ctx context.Context

	mutex      sync.Mutex
	url        string
	complaints []string
}

func openTab(t *testing.T) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1200, 900))
	limited, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	browser, quit := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(browser)
	b := &tab{T: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		quit()
		stop()
		for _, complaint := range b.complaints {
			t.Error(complaint)
		}
	})
	if err := chromedp.Listen(ctx, b.watch); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) watch(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	complain := func(what any) { b.complaints = append(b.complaints, fmt.Sprintf("%s: %+v", b.url, what)) }
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		complain(e.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled, *page.EventJavascriptDialogOpening:
		complain(e)
	case *log.EventEntryAdded:
		complain(e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if e.Request.URL != b.url && !strings.HasPrefix(e.Request.URL, "data:") {
			complain("it asks for " + e.Request.URL)
		}
	}
}

// open has a command write a page, and loads that.
func (b *tab) open(args ...string) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "page.html")
	output(b.T, append(args, "-o", path)...)
	b.mutex.Lock()
	b.url = "file://" + path
	b.mutex.Unlock()
	b.do(chromedp.Navigate("file://" + path))
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

func (b *tab) text(selector string) string {
	b.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%q)].map((e) => e.innerText).join("\n")`, selector)
}
