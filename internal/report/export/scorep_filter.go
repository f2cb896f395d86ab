package export

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
)

// ScorePFilter writes a filter file that keeps Score-P from recording the given functions.
func ScorePFilter(w io.Writer, functions []advisor.ShortFunction) error {
	out := bufio.NewWriter(w)
	out.WriteString("# Record with SCOREP_FILTERING_FILE set to this file. The time of these functions then goes to their callers.\n")
	out.WriteString("SCOREP_REGION_NAMES_BEGIN\n")
	for _, short := range functions {
		fmt.Fprintf(out, "  # %d calls of %s\n", short.Visits, units.Time(short.PerVisit, "s"))
		fmt.Fprintf(out, "  EXCLUDE %s\n", filterPattern(short.Function))
	}
	out.WriteString("SCOREP_REGION_NAMES_END\n")
	return out.Flush()
}

// Score-P splits patterns at white space, starts comments at #, and matches as the shell does.
var filterMarks = regexp.MustCompile(`[ #*?\[\]\\]`)

// filterPattern matches the function's name as Score-P has it, without the place that the reader adds to tell namesakes apart.
func filterPattern(function taskgraph.Function) string {
	place := fmt.Sprintf(" (%s:%d)", path.Base(function.File), function.Line)
	name := strings.TrimSuffix(function.Name, place)
	return filterMarks.ReplaceAllString(printable.Text(name), `\$0`)
}
