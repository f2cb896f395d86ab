package textfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
)

// These patterns match numbers with marks between thousands beyond doubt. Each captures that mark.
const (
	groupedByCommas = `(,)\d{3}(?:(?:,\d{3})+(?:\.\d+)?|\.\d+)` // 1,234,567 or 1,234.5
	groupedByPoints = `(\.)\d{3}(?:(?:\.\d{3})+(?:,\d+)?|,\d+)` // 1.234.567 or 1.234,5
	groupedByGaps   = `(?:([\p{Zs}'’])\d{3})+(?:[.,]\d+)?`      // 1 234 or 1'234.5
)

var (
	grouped = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:` + groupedByCommas + `|` + groupedByPoints + `|` + groupedByGaps + `)$`)
	// ambiguous matches a number such as 1,234, whose mark could be decimal or stand between thousands.
	ambiguous = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}[.,]\d{3}$`)
	// quantity captures the number in a cell such as "1,5 GB".
	quantity = regexp.MustCompile(`^([+-]?\d[\d.,\p{Zs}'’]*\d)\s*[%\pL]*$`)

	removeMarks = strings.NewReplacer(",", "", ".", "")
)

// Numbers reads the numbers of one table, whose cells together show what a point and a comma mean.
type Numbers struct {
	point, comma markUse
	separator    rune
}

// markUse is how a table uses a point or a comma, in the cells that leave no doubt.
type markUse struct {
	isDecimal  bool
	isGrouping bool
}

// Numbers learns from the cells of the given columns how the table writes its numbers.
func (t *Table) Numbers(columns ...string) Numbers {
	numbers := Numbers{separator: t.Separator}
	for _, column := range columns {
		for _, row := range t.Rows {
			if cell := t.Cell(row, column); strings.ContainsAny(cell, ".,") {
				numbers.learn(cell)
			}
		}
	}
	return numbers
}

func (n *Numbers) learn(cell string) {
	match := quantity.FindStringSubmatch(cell)
	if match == nil || ambiguous.MatchString(match[1]) {
		return
	}
	number := match[1]

	if mark := groupingMark(number); mark != "" {
		n.point.isGrouping = n.point.isGrouping || mark == "."
		n.comma.isGrouping = n.comma.isGrouping || mark == ","
		return
	}
	if _, err := units.ParseNumber(number); err == nil {
		n.point.isDecimal = n.point.isDecimal || strings.Contains(number, ".")
		n.comma.isDecimal = n.comma.isDecimal || strings.Contains(number, ",")
	}
}

// groupingMark returns what stands between a number's thousands beyond doubt, or nothing.
func groupingMark(number string) string {
	marks := grouped.FindStringSubmatch(number)
	if marks == nil {
		return ""
	}
	return cmp.Or(marks[1:]...)
}

// Parse reads a finite number. One that could mean two things is an error.
func (n Numbers) Parse(text string) (float64, error) {
	isOnlyDigits := strings.Trim(text, "0123456789") == ""
	if isOnlyDigits {
		return units.ParseNumber(text)
	}
	if mark := groupingMark(text); mark != "" {
		return units.ParseNumber(strings.ReplaceAll(text, mark, ""))
	}

	value, err := units.ParseNumber(text)
	if err != nil || !ambiguous.MatchString(text) {
		return value, err
	}
	return n.resolve(text, value)
}

// resolve decides whether a text such as 1,234 is a thousand and more, or else has the value asDecimal.
func (n Numbers) resolve(text string, asDecimal float64) (float64, error) {
	// Spreadsheets separate cells by semicolons where the decimal mark is a comma.
	own, other := n.point, n.comma
	separatorAgrees := n.separator != ';'
	if strings.Contains(text, ",") {
		own, other = other, own
		separatorAgrees = !separatorAgrees
	}
	isDecimal := own.isDecimal || other.isGrouping
	isDoubtful := other.isDecimal || !separatorAgrees

	whole := removeMarks.Replace(text)
	switch {
	case own.isGrouping && !isDecimal:
		return units.ParseNumber(whole)
	case own.isGrouping, isDoubtful && !isDecimal:
		return 0, fmt.Errorf("%q could be %s or %s: write numbers with one decimal mark, and none between thousands",
			text, strconv.FormatFloat(asDecimal, 'f', -1, 64), whole)
	}
	return asDecimal, nil
}
