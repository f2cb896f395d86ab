package export

import (
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
)

// Score-P splits patterns at white space, starts comments at #, and matches as the shell does.
var filterMarks = regexp.MustCompile(`[ #*?\[\]\\]`)

// ScorePFilter writes a filter file that keeps Score-P from recording the given functions.
func ScorePFilter(w io.Writer, functions []advisor.ShortFunction) error {
	var out strings.Builder
	out.WriteString("# Record with SCOREP_FILTERING_FILE set to this file. The time of these functions then goes to their callers.\n")
	out.WriteString("SCOREP_REGION_NAMES_BEGIN\n")
	for _, short := range functions {
		f := short.Function
		name := strings.TrimSuffix(f.Name, fmt.Sprintf(" (%s:%d)", path.Base(f.File), f.Line)) // the place is our own addition
		fmt.Fprintf(&out, "  # %d calls of %s\n  EXCLUDE %s\n", short.Visits, units.Time(short.PerVisit, "s"), filterMarks.ReplaceAllString(printable.Text(name), `\$0`))
	}
	out.WriteString("SCOREP_REGION_NAMES_END\n")
	_, err := io.WriteString(w, out.String())
	return err
}
