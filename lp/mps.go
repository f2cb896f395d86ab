package lp

import (
	"bufio"
	"fmt"
	"io"
	"math"
)

// WriteMPS writes a program in free MPS format. Column j is called name(j), which must have no spaces.
func WriteMPS(w io.Writer, columns []Column, rows []Row, name func(column int) string) error {
	out := bufio.NewWriter(w)
	out.WriteString("NAME pathtune FREE\nROWS\n N cost\n")
	for i := range rows {
		fmt.Fprintf(out, " L r%d\n", i)
	}

	out.WriteString("COLUMNS\n")
	cells := cellsByColumn(rows, len(columns))
	for j, column := range columns {
		if column.Cost != 0 || len(cells[j]) == 0 { // a column exists only if it has a line here
			fmt.Fprintf(out, " %s cost %v\n", name(j), column.Cost)
		}
		for _, c := range cells[j] {
			fmt.Fprintf(out, " %s r%d %v\n", name(j), c.row, c.value)
		}
	}

	out.WriteString("RHS\n")
	for i, row := range rows {
		if row.Limit != 0 {
			fmt.Fprintf(out, " rhs r%d %v\n", i, row.Limit)
		}
	}

	out.WriteString("BOUNDS\n")
	for j, column := range columns {
		if !math.IsInf(column.Upper, 1) {
			fmt.Fprintf(out, " UP bound %s %v\n", name(j), column.Upper)
		}
	}

	out.WriteString("ENDATA\n")
	return out.Flush()
}

type cell struct {
	row   int
	value float64
}

// cellsByColumn transposes the rows, since MPS lists a matrix column by column.
func cellsByColumn(rows []Row, columns int) [][]cell {
	cells := make([][]cell, columns)
	for i, row := range rows {
		for _, term := range row.Terms {
			cells[term.Column] = append(cells[term.Column], cell{row: i, value: term.Coefficient})
		}
	}
	return cells
}
