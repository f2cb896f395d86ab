package optimize

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"github.com/pathtune/pathtune/lp"
)

// WriteMPS writes the problem in the run's own order as one linear program. The objective must not count types.
func (p *Problem) WriteMPS(w io.Writer, o Objective) error {
	program := newWholeGraph(p.pool, o, 1)
	out := bufio.NewWriter(w)
	out.WriteString("* Columns: s<i> is the start of task i, end the end of the run, x<k> the share taken off a type:\n")
	for i, k := range program.tunable {
		fmt.Fprintf(out, "* x%d %.200q\n", i, p.Types().Name(k))
	}

	if err := lp.WriteMPS(out, program.columns, program.rows, program.columnName); err != nil {
		return err
	}
	return out.Flush()
}

func (w *wholeGraph) columnName(column int) string {
	switch {
	case column < w.endColumn:
		return "s" + strconv.Itoa(column)
	case column > w.endColumn:
		return "x" + strconv.Itoa(column-w.endColumn-1)
	}
	return "end"
}
