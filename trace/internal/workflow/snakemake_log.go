package workflow

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// snakemakeLog is what a run's log adds to the metadata. The zero value adds nothing. Times are seconds since 1970.
type snakemakeLog struct {
	began    float64
	cores    int
	attempts []*loggedAttempt
	// ruleThreads has the rules whose jobs all had the same number, where the log has such a table.
	ruleThreads map[string]int
}

// loggedAttempt has its times in whole seconds. A rule with a message is logged without its name, files and threads.
type loggedAttempt struct {
	rule            string
	inputs, outputs []string
	threads         int
	start, end      float64
	status          status
	hasMessage      bool
	retry           *loggedAttempt
}

var (
	logStamp     = regexp.MustCompile(`(?m)^ *\[(\w{3} \w{3} +\d+ [\d:]{8} \d{4})\]\n *`)
	logEvent     = regexp.MustCompile(`^(?:(?:local)?(?:rule|checkpoint) (\S+):|Error in rule (\S+):|Job (\d+):|Finished job(?:id:)? (\d+))`)
	logField     = regexp.MustCompile(`(?m)^ +(input|output|jobid|threads): (.*)$`)
	logFlag      = regexp.MustCompile(` \([a-z ]+\)$`)
	logCores     = regexp.MustCompile(`(?m)^Provided cores: (\d+)`)
	logRuleStats = regexp.MustCompile(`(?m)^(\w+) +\d+ +(\d+) +(\d+)$`)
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
		log, offset := parseLog(textfile.WithLF(file.text)), math.Inf(1)
		for _, a := range log.attempts {
			if a.status == completed && (a.outputs != nil || a.hasMessage) {
				offset = min(offset, lastEnd-a.end)
			}
		}
		if zone := math.Round(offset/zoneStep) * zoneStep; err == nil && math.Abs(zone) <= widestZone && math.Abs(offset-zone) < delay {
			for _, a := range log.attempts {
				a.start, a.end = a.start+zone, a.end+zone
			}
			log.began = float64(began.UnixMicro())/1e6 + zone
			return log
		}
	}
	return snakemakeLog{}
}

func parseLog(text string) snakemakeLog {
	log, latest := snakemakeLog{ruleThreads: map[string]int{}}, map[string]*loggedAttempt{}
	if match := logCores.FindStringSubmatch(text); match != nil {
		log.cores, _ = strconv.Atoi(match[1]) // too many digits give the largest int, which stands for no limit
	}
	for _, match := range logRuleStats.FindAllStringSubmatch(text, -1) {
		if match[2] == match[3] {
			log.ruleThreads[match[1]], _ = strconv.Atoi(match[2])
		}
	}
	entries := logStamp.Split(text, -1)
	for i, stamp := range logStamp.FindAllStringSubmatch(text, -1) {
		when, err := time.Parse(time.ANSIC, stamp[1])
		event := logEvent.FindStringSubmatch(entries[i+1])
		if err != nil || event == nil {
			continue
		}
		entry, id := parseEntry(entries[i+1])
		entry.rule, entry.start, entry.status, entry.hasMessage = event[1]+event[2], float64(when.Unix()), aborted, event[3] != ""
		if id == "" {
			id = event[3] + event[4]
		}
		switch before := latest[id]; {
		case event[1] != "" || entry.hasMessage:
			if latest[id], log.attempts = entry, append(log.attempts, entry); before != nil && before.status == failed {
				before.retry = entry
			}
		case before == nil:
		case event[2] != "":
			before.rule, before.outputs, before.status, before.end = entry.rule, entry.outputs, failed, entry.start
		default:
			before.status, before.end = completed, entry.start
		}
	}
	return log
}

func parseEntry(text string) (entry *loggedAttempt, id string) {
	entry = &loggedAttempt{}
	text, _, _ = strings.Cut(text, "\n\n")
	files := func(list string) (names []string) {
		for name := range strings.SplitSeq(list, ", ") {
			names = append(names, path.Clean(logFlag.ReplaceAllString(name, "")))
		}
		return names
	}
	for _, field := range logField.FindAllStringSubmatch(text, -1) {
		switch field[1] {
		case "input":
			entry.inputs = files(field[2])
		case "output":
			entry.outputs = files(field[2])
		case "jobid":
			id = field[2]
		default:
			entry.threads, _ = strconv.Atoi(field[2])
		}
	}
	return entry, id
}
