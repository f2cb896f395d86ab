package textfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
)

var (
	// eitherWay could have a decimal mark or a mark between thousands.
	eitherWay = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}[.,]\d{3}$`)
	// grouped has marks between thousands beyond doubt. The first group is that mark.
	grouped  = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:(,)\d{3}(?:(?:,\d{3})+(?:\.\d+)?|\.\d+)|(\.)\d{3}(?:(?:\.\d{3})+(?:,\d+)?|,\d+)|(?:([\p{Zs}'’])\d{3})+(?:[.,]\d+)?)$`)
	quantity = regexp.MustCompile(`^([+-]?\d[\d.,\p{Zs}'’]*\d)\s*[%\pL]*$`)
)

// Numbers reads the numbers of one table, whose cells together show what a point and a comma mean.
type Numbers struct {
	hasDecimalPoint, hasDecimalComma bool
	groupsByPoint, groupsByComma     bool
	separator                        rune
}

// Numbers looks at the cells of the given columns.
func (t *Table) Numbers(columns ...string) Numbers {
	n := Numbers{separator: t.Separator}
	for _, column := range columns {
		for _, row := range t.Rows {
			if cell := t.Cell(row, column); strings.ContainsAny(cell, ".,") {
				n.learn(cell)
			}
		}
	}
	return n
}

func (n *Numbers) learn(cell string) {
	match := quantity.FindStringSubmatch(cell)
	if match == nil || eitherWay.MatchString(match[1]) {
		return
	}
	number := match[1]
	if marks := grouped.FindStringSubmatch(number); marks != nil {
		n.groupsByComma, n.groupsByPoint = n.groupsByComma || marks[1] != "", n.groupsByPoint || marks[2] != ""
	} else if _, err := units.ParseNumber(number); err == nil {
		n.hasDecimalPoint, n.hasDecimalComma = n.hasDecimalPoint || strings.Contains(number, "."), n.hasDecimalComma || strings.Contains(number, ",")
	}
}

// Parse reads a finite number. One that could mean two things is an error.
func (n Numbers) Parse(text string) (float64, error) {
	if strings.Trim(text, "0123456789") == "" && text != "" {
		return units.ParseNumber(text)
	}
	if marks := grouped.FindStringSubmatch(text); marks != nil {
		return units.ParseNumber(strings.ReplaceAll(text, marks[1]+marks[2]+marks[3], ""))
	}
	value, err := units.ParseNumber(text)
	if err != nil || !eitherWay.MatchString(text) {
		return value, err
	}
	isDecimal, isGrouping, isDoubtful := n.hasDecimalPoint || n.groupsByComma, n.groupsByPoint, n.hasDecimalComma || n.separator == ';'
	if strings.Contains(text, ",") {
		isDecimal, isGrouping, isDoubtful = n.hasDecimalComma || n.groupsByPoint, n.groupsByComma, n.hasDecimalPoint || n.separator != ';'
	}
	whole := strings.NewReplacer(",", "", ".", "").Replace(text)
	switch {
	case isGrouping && !isDecimal:
		return units.ParseNumber(whole)
	case isGrouping || isDoubtful && !isDecimal:
		return 0, fmt.Errorf("%q could be %s or %s: write numbers with one decimal mark, and none between thousands", text, strconv.FormatFloat(value, 'f', -1, 64), whole)
	}
	return value, nil
}
