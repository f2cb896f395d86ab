package main

import (
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// printout is a page on paper, sheet by sheet.
type printout struct {
	sheets []image.Image
	texts  []string
}

// printed prints the page, and has Poppler read the result.
func (b *tab) printed() printout {
	b.Helper()
	pdf := save(b.T, "page.pdf", string(b.print()))
	text, err := exec.Command(testenv.Program(b.T, "pdftotext"), "-layout", pdf, "-").Output()
	if err == nil {
		err = exec.Command(testenv.Program(b.T, "pdftoppm"), "-png", "-r", "72", pdf, pdf).Run()
	}
	if err != nil {
		b.Fatal(err)
	}

	paper := printout{texts: strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")}
	files, _ := filepath.Glob(pdf + "*.png")
	for _, name := range files {
		content, _ := os.ReadFile(name)
		sheet, err := png.Decode(strings.NewReader(string(content)))
		if err != nil {
			b.Fatal(err)
		}
		paper.sheets = append(paper.sheets, sheet)
	}
	return paper
}

// isLike allows for the smoothing of edges.
func isLike(c color.Color, hex uint32) bool {
	red, green, blue, _ := c.RGBA()
	isNear := func(channel, want uint32) bool { return math.Abs(float64(channel>>8)-float64(want&0xff)) < 30 }
	return isNear(red, hex>>16) && isNear(green, hex>>8) && isNear(blue, hex)
}

// The colours of the light theme that the tests look for.
const (
	ink         = 0x16202a
	firstColour = 0x0072b2
	thirdColour = 0x009e73
)

// stripe is a line of pixels in which a colour comes and goes, as it does along the row of a timeline.
type stripe struct{ left, right int }

// stripes returns those that show a colour at least so many times, from the top down.
func (p printout) stripes(colour uint32, times int) (found []stripe) {
	for _, sheet := range p.sheets {
		for y := range sheet.Bounds().Dy() {
			var line stripe
			count := 0
			for x := 1; x < sheet.Bounds().Dx(); x++ {
				if !isLike(sheet.At(x, y), colour) {
					continue
				}
				if count == 0 {
					line.left = x
				}
				if x > line.right+1 {
					count++
				}
				line.right = x
			}
			if count >= times {
				found = append(found, line)
			}
		}
	}
	return found
}

// longestLine returns the most pixels of a colour that lie side by side.
func (p printout) longestLine(colour uint32) (longest int) {
	for _, sheet := range p.sheets {
		for y := range sheet.Bounds().Dy() {
			length := 0
			for x := range sheet.Bounds().Dx() {
				length++
				if !isLike(sheet.At(x, y), colour) {
					length = 0
				}
				longest = max(longest, length)
			}
		}
	}
	return longest
}

// checkClimateOnPaper goes by radiation, which has the third colour, and runs on each of 20 days from the start nearly to the end.
func (b *tab) checkClimateOnPaper(how string) {
	b.Helper()
	headings := strings.Split(b.text("h2, h3"), "\n")
	paper := b.printed()

	stripes := paper.stripes(thirdColour, 19)
	if len(stripes) == 0 {
		b.Fatalf("%s: no row of a timeline has all 20 days", how)
	}
	now, planned := stripes[0], stripes[len(stripes)-1]
	const shorter = 0.8347 / 1.094
	if got := float64(planned.right-planned.left) / float64(now.right-now.left); math.Abs(got-shorter) > 0.025 || now.right-now.left < 450 {
		b.Errorf("%s: the run lies at %v now and at %v with the plan, and should be %.2f times as long", how, now, planned, shorter)
	}
	if line := paper.longestLine(ink); line < 15 { // a day is 25 pixels, and no letter is half as wide
		b.Errorf("%s: the critical path is not dark, since the longest dark line has %d pixels", how, line)
	}
	if sheet := paper.sheets[0]; !isLike(sheet.At(sheet.Bounds().Dx()/2, sheet.Bounds().Dy()-60), 0xffffff) {
		b.Errorf("%s: the paper is not white", how)
	}

	for _, text := range paper.texts {
		for _, hint := range []string{"Drag to pan", "Choose ", "Zoom in", "theme", "On the critical path\n"} {
			if strings.Contains(text, hint) {
				b.Errorf("%s: %q is on paper", how, hint)
			}
		}
		lines := strings.Split(strings.TrimSpace(text), "\n")
		if last := strings.TrimSpace(lines[len(lines)-1]); slices.Contains(headings, last) {
			b.Errorf("%s: the heading %q ends a sheet", how, last)
		}
	}
	_, sliders, _ := strings.Cut(strings.Join(paper.texts, ""), "Predicted run time")
	if !regexp.MustCompile(`^ +1\.094 s +no gain +exact\s*\n\s*ocean_solve +0%\s*\n\s*sea_ice +0%`).MatchString(sliders) {
		b.Errorf("%s: the sliders do not follow their result: %.200q", how, sliders)
	}
}

func TestAReportPrintsWholeAndDarkOnWhite(t *testing.T) {
	b := openTab(t)
	b.resize(1280, 900)
	b.open("report", testenv.Data("climate"))
	b.checkClimateOnPaper("from a wide window")

	b.click("#theme")
	before := b.boxes("canvas")
	b.checkClimateOnPaper("in the dark theme")
	b.settle()
	theme := evaluate[string](b, `document.documentElement.dataset.theme`)
	if after := b.boxes("canvas"); !slices.Equal(before, after) || theme != "dark" {
		t.Errorf("after printing, the theme is %s, and the charts have gone from %v to %v", theme, before, after)
	}

	b.resize(390, 800)
	b.reload()
	place := b.show(".u-over").at(0.9, 0.05)
	b.touch(stroke{place, place})
	b.checkClimateOnPaper("from a phone")
}

func TestAGanttChartPrintsWhole(t *testing.T) {
	// Two tasks of one type, with another between them: the first colour has the first and the last 40% of the only row.
	input := save(t, "chain.csv", "id,type,duration,parents\na,long,4,\nb,short,2,a\nc,long,4,b\n")
	b := openTab(t)
	b.resize(1280, 900)
	b.open("schedule", input, "--processors", "1")
	paper := b.printed()
	stripes := paper.stripes(firstColour, 2)
	if len(stripes) == 0 {
		t.Fatal("the last task is not on paper")
	}
	whole := slices.MaxFunc(stripes, func(a, b stripe) int { return (a.right - a.left) - (b.right - b.left) })
	if share := float64(paper.longestLine(firstColour)) / float64(whole.right-whole.left); math.Abs(share-0.4) > 0.01 {
		t.Errorf("a task of 40%% has %.3f of the row at %v", share, whole)
	}
}
