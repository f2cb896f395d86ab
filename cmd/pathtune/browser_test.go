package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// browser is what the tests of pages need. It is Chromium, or Firefox if PATHTUNE_BROWSER says so.
type browser interface {
	load(url string)
	// evaluate returns the JSON of a script's value, once that is no promise.
	evaluate(script string) []byte
	resize(width, height int)
	press(keys ...string)
	point(at point)
	// drag is a click if the two are the same.
	drag(from, to point)
	turnWheel(at point, pixels float64)
	// touch puts a finger down at the start of each stroke, moves them all together, and lifts them.
	touch(strokes ...stroke)
	// print returns a PDF on US Letter.
	print() []byte
}

// point is in the window.
type point struct{ X, Y float64 }

type stroke struct{ from, to point }

type box struct{ Left, Top, Width, Height float64 }

// at takes shares of the width and of the height.
func (b box) at(x, y float64) point { return point{b.Left + x*b.Width, b.Top + y*b.Height} }

// The keys that are no letters.
const (
	arrowLeft  = "ArrowLeft"
	arrowUp    = "ArrowUp"
	arrowRight = "ArrowRight"
	arrowDown  = "ArrowDown"
)

// tab is one of a headless browser, whose window is 1,200 by 900 pixels at first.
type tab struct {
	*testing.T
	browser
	// page is the path of the one that was last opened.
	page string
}

func openTab(t *testing.T) *tab {
	b := &tab{T: t}
	if os.Getenv("PATHTUNE_BROWSER") == "firefox" {
		b.browser = startFirefox(t)
	} else {
		b.browser = startChromium(t)
	}
	b.resize(1200, 900)
	return b
}

// open has a command write a page, and loads that.
func (b *tab) open(args ...string) {
	b.Helper()
	b.page = filepath.Join(b.TempDir(), "page.html")
	output(b.T, append(args, "-o", b.page)...)
	b.reload()
}

func (b *tab) reload() { b.load("file://" + b.page) }

func evaluate[T any](b *tab, format string, args ...any) (value T) {
	b.Helper()
	if err := json.Unmarshal(b.evaluate(fmt.Sprintf(format, args...)), &value); err != nil {
		b.Fatal(err)
	}
	return value
}

// run takes statements.
func (b *tab) run(format string, args ...any) {
	b.evaluate("(() => { " + fmt.Sprintf(format, args...) + "; return true })()")
}

// settle waits until the page has been drawn anew.
func (b *tab) settle() {
	b.evaluate(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

// text has that of the elements that are shown.
func (b *tab) text(selector string) string {
	b.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.innerText).join("\n")`,
		selector)
}

// boxes has those of the elements that are shown.
func (b *tab) boxes(selector string) []box {
	b.Helper()
	return evaluate[[]box](b, `[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility())
		.map((e) => e.getBoundingClientRect().toJSON())`, selector)
}

// show scrolls an element into the middle of the window.
func (b *tab) show(selector string) box {
	b.Helper()
	b.run(`document.querySelector(%q).scrollIntoView({ block: "center" }) || true`, selector)
	b.settle()
	return evaluate[box](b, `document.querySelector(%q).getBoundingClientRect().toJSON()`, selector)
}

func (b *tab) focus(selector string) {
	b.Helper()
	b.run(`document.querySelector(%q).focus() || true`, selector)
	b.settle()
}

func (b *tab) click(selector string) {
	b.Helper()
	middle := b.show(selector).at(0.5, 0.5)
	b.drag(middle, middle)
	b.settle()
}
