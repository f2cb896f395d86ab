package workflow

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/rundata"
)

// benchmark is what a job's benchmark file measured. The zero value stands for none.
type benchmark struct {
	// seconds is the time of the job's own command, over all its repeats.
	seconds float64
	usage   rundata.Usage
}

// benchmarkRow is one repeat of a job. A figure that could not be measured is "NA" or "-".
type benchmarkRow struct {
	Seconds  textfile.Name `json:"s"`
	MaxRSS   textfile.Name `json:"max_rss"`   // mebibytes
	MeanLoad textfile.Name `json:"mean_load"` // percent of a core
	CPUTime  textfile.Name `json:"cpu_time"`
}

// IsBenchmark goes by the first line, since a rule may put its benchmark file anywhere.
func IsBenchmark(path string) bool { return benchmarkText(path) != "" }

// benchmarkText returns nothing for a file that is missing, or no benchmark.
func benchmarkText(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := textfile.ReadFile(path, textfile.Small)
	text := textfile.WithLF(data)
	first, _, _ := strings.Cut(text, "\n")
	isJSON := strings.HasPrefix(first, "{") && strings.Contains(first, `"h:m:s"`)
	if err != nil || !isJSON && !strings.HasPrefix(first, "s\th:m:s") {
		return ""
	}
	return text
}

// readBenchmark reads the file that the log names for a job. It only refines the model, and is often not copied with the log.
func readBenchmark(workFolder, name string) benchmark {
	if workFolder == "" || name == "" {
		return benchmark{}
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(workFolder, name)
	}

	var b benchmark
	for _, row := range benchmarkRows(benchmarkText(name)) {
		seconds := figure(row.Seconds)
		if seconds == 0 {
			continue
		}
		b.seconds += seconds
		b.usage.PeakMemory = max(b.usage.PeakMemory, figure(row.MaxRSS))
		// Both come from samples, and miss what happened after the last. So the larger is nearer the truth.
		b.usage.Cores = max(b.usage.Cores, figure(row.MeanLoad)/100, figure(row.CPUTime)/max(seconds, fileClockStep))
	}
	return b
}

// benchmarkRows reads a table with tabs, or a JSON object a line.
func benchmarkRows(text string) []benchmarkRow {
	var rows []benchmarkRow
	var header []string
	for line := range strings.Lines(text) {
		var row benchmarkRow
		cells := strings.Split(strings.TrimSpace(line), "\t")
		switch {
		case json.Unmarshal([]byte(line), &row) == nil:
			rows = append(rows, row)
		case header == nil:
			header = cells
		default:
			rows = append(rows, rowOfCells(header, cells))
		}
	}
	return rows
}

func rowOfCells(header, cells []string) benchmarkRow {
	var row benchmarkRow
	for i, cell := range cells[:min(len(cells), len(header))] {
		switch header[i] {
		case "s":
			row.Seconds = textfile.Name(cell)
		case "max_rss":
			row.MaxRSS = textfile.Name(cell)
		case "mean_load":
			row.MeanLoad = textfile.Name(cell)
		case "cpu_time":
			row.CPUTime = textfile.Name(cell)
		}
	}
	return row
}

// figure is 0 for what is not a measurement.
func figure(cell textfile.Name) float64 {
	value, err := strconv.ParseFloat(string(cell), 64)
	if err != nil || !(value > 0 && value < math.MaxInt32) {
		return 0
	}
	return value
}
