package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/pathtune/pathtune/internal/testenv"
)

// chromium fails its test if a page logs anything, opens a dialog or asks for anything but itself.
type chromium struct {
	t   *testing.T
	ctx context.Context

	mutex      sync.Mutex
	url        string
	complaints []string
}

func startChromium(t *testing.T) *chromium {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	limited, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	program, quit := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(program)
	c := &chromium{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		quit()
		stop()
		for _, complaint := range c.complaints {
			t.Error(complaint)
		}
	})
	c.check(chromedp.Listen(ctx, c.watch))
	return c
}

func (c *chromium) watch(event any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	complain := func(what any) { c.complaints = append(c.complaints, fmt.Sprintf("%s: %+v", c.url, what)) }
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		complain(e.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled, *page.EventJavascriptDialogOpening:
		complain(e)
	case *log.EventEntryAdded:
		if !strings.HasPrefix(e.Entry.Text, "Blocked script execution") { // as a test has asked for
			complain(e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if e.Request.URL != c.url && !strings.HasPrefix(e.Request.URL, "data:") {
			complain("it asks for " + e.Request.URL)
		}
	}
}

func (c *chromium) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *chromium) do(steps ...chromedp.Action[chromedp.Void]) { c.check(chromedp.Do(c.ctx, steps...)) }

func (c *chromium) load(url string) {
	c.mutex.Lock()
	c.url = url
	c.mutex.Unlock()
	c.do(chromedp.Navigate(url))
}

func (c *chromium) evaluate(script string) []byte {
	value, err := chromedp.Run(c.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	c.check(err)
	encoded, err := json.Marshal(value)
	c.check(err)
	return encoded
}

// resize makes a phone of any window that is as small as one.
func (c *chromium) resize(width, height int) {
	var options []chromedp.EmulateViewportOption
	if min(width, height) < 500 {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	c.do(chromedp.EmulateViewport(int64(width), int64(height), options...))
}

func (c *chromium) press(keys ...string) {
	codes := strings.NewReplacer(arrowLeft, kb.ArrowLeft, arrowUp, kb.ArrowUp, arrowRight, kb.ArrowRight, arrowDown, kb.ArrowDown)
	for _, key := range keys {
		c.do(chromedp.KeyEvent(codes.Replace(key)))
	}
}

func (c *chromium) point(at point) { c.do(chromedp.MouseEvent("mouseMoved", at.X, at.Y)) }

func (c *chromium) drag(from, to point) {
	c.point(from)
	c.do(chromedp.MouseEvent("mousePressed", from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent("mouseMoved", to.X, to.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (c *chromium) turnWheel(at point, pixels float64) {
	c.do(chromedp.MouseEvent("mouseWheel", at.X, at.Y, func(event *input.DispatchMouseEventParams) {
		event.DeltaX = 0.01 // It must be sent, and 0 would not be.
		event.DeltaY = pixels
	}))
}

func (c *chromium) touch(strokes ...stroke) {
	send := func(kind input.DispatchTouchEventType, fingers []*input.TouchPoint) {
		_, err := chromedp.Call(c.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
		c.check(err)
	}
	fingersAt := func(share float64) (fingers []*input.TouchPoint) {
		for i, s := range strokes {
			x, y := s.from.X+share*(s.to.X-s.from.X), s.from.Y+share*(s.to.Y-s.from.Y)
			fingers = append(fingers, &input.TouchPoint{X: x, Y: y, ID: new(float64(i))})
		}
		return fingers
	}
	send("touchStart", fingersAt(0))
	send("touchMove", fingersAt(0.5))
	send("touchMove", fingersAt(1))
	send("touchEnd", []*input.TouchPoint{})
}

func (c *chromium) print() []byte {
	pdf, err := chromedp.Run(c.ctx, chromedp.PrintToPDF())
	c.check(err)
	return pdf
}
