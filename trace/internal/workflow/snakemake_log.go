package workflow

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/textfile"
)

// snakemakeLog is what a run's log adds to the metadata. The zero value adds nothing.
type snakemakeLog struct {
	began            float64 // in seconds since 1970
	cores            int
	threads          map[string]int // by output
	errors, restarts int
}

var (
	logFinished = regexp.MustCompile(`(?m)^\[(\w{3} \w{3} +\d+ [\d:]{8} \d{4})\]\nFinished job`)
	logCores    = regexp.MustCompile(`(?m)^Provided cores: (\d+)`)
	logThreads  = regexp.MustCompile(`(?m)^ {4}output: (.*)\n(?: {4}.*\n)*? {4}threads: (\d+)`)
)

// lastRunsLog finds the log of the run that made the newest job. A log has local times, so that job's end shows the zone too.
func lastRunsLog(logs []folderFile, jobs []*snakemakeJob) snakemakeLog {
	const zoneStep, widestZone, delay = 15 * 60, 14 * 3600, 120
	lastEnd := 0.0
	for _, job := range jobs {
		lastEnd = max(lastEnd, *job.EndTime)
	}
	for _, file := range slices.Backward(logs) {
		began, err := time.Parse("2006-01-02T150405", strings.TrimSuffix(file.name, ".snakemake.log"))
		text := textfile.WithLF(file.text)
		ends := logFinished.FindAllStringSubmatch(text, -1)
		if err != nil || len(ends) == 0 || !strings.Contains(text, "    output: ") && !strings.Contains(text, "\nJob ") {
			continue
		}
		ended, err := time.Parse(time.ANSIC, ends[len(ends)-1][1])
		offset := lastEnd - float64(ended.Unix())
		if zone := math.Round(offset/zoneStep) * zoneStep; err == nil && math.Abs(zone) <= widestZone && math.Abs(offset-zone) < delay {
			return parseLog(text, float64(began.UnixMicro())/1e6+zone)
		}
	}
	return snakemakeLog{}
}

func parseLog(text string, began float64) snakemakeLog {
	log := snakemakeLog{
		began: began, threads: map[string]int{},
		errors: strings.Count(text, "\nError in rule "), restarts: strings.Count(text, "\nTrying to restart job"),
	}
	if match := logCores.FindStringSubmatch(text); match != nil {
		log.cores, _ = strconv.Atoi(match[1]) // too many digits give the largest int, which stands for no limit
	}
	for _, match := range logThreads.FindAllStringSubmatch(text, -1) {
		for output := range strings.SplitSeq(match[1], ", ") {
			log.threads[path.Clean(output)], _ = strconv.Atoi(match[2])
		}
	}
	return log
}

func (l snakemakeLog) addTo(r *record) {
	r.outcomes.retried, r.outcomes.failed = l.restarts, max(0, l.errors-l.restarts)
	if l.cores > 0 && l.cores <= dispatch.MaxCores {
		r.machines = []dispatch.Pool{{Cores: l.cores}}
	}
}
