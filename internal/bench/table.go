package bench

// Table has a cell for some of the pairs of its rows and columns, row by row.
type Table struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Note  string `json:"note"`
	Cells []Cell `json:"cells"`
	// RowsAre heads the first column. IsRatio is set if the cells are ratios near 1.
	RowsAre string `json:"-"`
	IsRatio bool   `json:"-"`
}

// Cell is a mean over Count graphs, with half its 95% interval, and the paper's figure where it has one.
type Cell struct {
	Row     string   `json:"row"`
	Column  string   `json:"column"`
	Count   int      `json:"count"`
	Mean    float64  `json:"mean"`
	Margin  float64  `json:"margin"`
	IsShare bool     `json:"is_share"`
	Paper   *float64 `json:"paper"`
}
