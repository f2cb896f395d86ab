package workflow

import (
	"cmp"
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
	// ruleThreads has the rules whose jobs all had the same number of threads, where the log has such a table.
	ruleThreads map[string]int
}

// loggedAttempt is one attempt at a job, with its times in whole seconds.
type loggedAttempt struct {
	rule    string
	inputs  []string
	outputs []string
	threads int
	start   float64
	end     float64
	status  status
	// hasMessage marks a rule with a message, which is logged in place of its name, files and threads.
	hasMessage bool
	// retry is the next attempt after one that failed.
	retry *loggedAttempt
}

// A log has local times without a zone.
const (
	// zoneStep is what all time zones are multiples of.
	zoneStep = 15 * 60 * second
	// widestZone is the furthest that a zone is from UTC.
	widestZone = 14 * 3600 * second
	// longestLogDelay is how long after a job's output its end may be logged.
	// It is a choice: long enough for a slow file system, and well below half a zoneStep.
	longestLogDelay = 120 * second
)

// logOfLastRun finds the log of the run that made the newest job, and puts its times into UTC.
//
// That job's end is in both the metadata, in UTC, and the log, in local time. So in the right log the two differ by
// a time zone and little else: 12:00:11.4 and 14:00:11 give UTC+2. In the log of another run they differ by any amount.
func logOfLastRun(logs []folderFile, jobs []*snakemakeJob) snakemakeLog {
	lastEnd := 0.0
	for _, job := range jobs {
		lastEnd = max(lastEnd, *job.EndTime)
	}

	for _, file := range slices.Backward(logs) {
		began, err := time.Parse("2006-01-02T150405", strings.TrimSuffix(file.name, ".snakemake.log"))
		if err != nil {
			continue
		}
		log := parseLog(withPlainLineEnds(file.text))
		toUTC, fits := log.shiftToUTC(lastEnd)
		if !fits {
			continue
		}

		log.began = float64(began.UnixMicro())/1e6 + toUTC
		for _, attempt := range log.attempts {
			attempt.start += toUTC
			attempt.end += toUTC
		}
		return log
	}
	return snakemakeLog{}
}

// withPlainLineEnds ends each line in a line feed alone, without the spaces that copying from a terminal adds.
func withPlainLineEnds(text []byte) string {
	lines := strings.Split(textfile.WithLF(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

// shiftToUTC returns the zone with which the log's last job that left metadata ends at lastEnd, if there is such a zone.
func (l snakemakeLog) shiftToUTC(lastEnd float64) (shift float64, fits bool) {
	difference := math.Inf(1)
	for _, attempt := range l.attempts {
		if attempt.status == completed && (attempt.outputs != nil || attempt.hasMessage) {
			difference = min(difference, lastEnd-attempt.end)
		}
	}
	shift = math.Round(difference/zoneStep) * zoneStep
	return shift, math.Abs(shift) <= widestZone && math.Abs(difference-shift) < longestLogDelay
}

var (
	logCores = regexp.MustCompile(`(?m)^Provided cores: (\d+)`)
	// logRuleStats matches a row of the table "job, count, min threads, max threads".
	logRuleStats = regexp.MustCompile(`(?m)^(\w+) +\d+ +(\d+) +(\d+)$`)
	// logStamp matches the line that begins an entry, such as "[Wed Jan  1 12:00:05 2025]".
	logStamp = regexp.MustCompile(`(?m)^ *\[(\w{3} \w{3} +\d+ [\d:]{8} \d{4})\]\n *`)
	logField = regexp.MustCompile(`(?m)^ +(input|output|jobid|threads): (.*)$`)
	// logFileFlag matches what may follow a file's name, such as " (pipe)".
	logFileFlag = regexp.MustCompile(` \([a-z ]+\)$`)

	// These match the first line of an entry.
	logStarted     = regexp.MustCompile(`^(?:local)?(?:rule|checkpoint) (\S+):`)
	logWithMessage = regexp.MustCompile(`^Job (\d+):`)
	logFailed      = regexp.MustCompile(`^Error in rule (\S+):`)
	logFinished    = regexp.MustCompile(`^Finished job(?:id:)? (\d+)`)
)

// logParser follows each job through the entries of a log.
type logParser struct {
	snakemakeLog
	latest map[string]*loggedAttempt // by the job's id
}

// parseLog takes the log's local times for UTC.
func parseLog(text string) snakemakeLog {
	p := logParser{latest: map[string]*loggedAttempt{}}
	if match := logCores.FindStringSubmatch(text); match != nil {
		p.cores, _ = strconv.Atoi(match[1]) // Too many digits give the largest int, which stands for no limit.
	}

	p.ruleThreads = map[string]int{}
	for _, match := range logRuleStats.FindAllStringSubmatch(text, -1) {
		if fewest := match[2]; fewest == match[3] {
			p.ruleThreads[match[1]], _ = strconv.Atoi(fewest)
		}
	}

	// The first piece is what comes before the first stamp.
	entries := logStamp.Split(text, -1)
	for i, stamp := range logStamp.FindAllStringSubmatch(text, -1) {
		if when, err := time.Parse(time.ANSIC, stamp[1]); err == nil {
			p.readEntry(entries[i+1], float64(when.Unix()))
		}
	}
	return p.snakemakeLog
}

func (p *logParser) readEntry(text string, when float64) {
	entry, id := parseFields(text)
	if match := logStarted.FindStringSubmatch(text); match != nil {
		entry.rule = match[1]
		p.begin(id, entry, when)
	} else if match := logWithMessage.FindStringSubmatch(text); match != nil {
		entry.hasMessage = true
		p.begin(cmp.Or(id, match[1]), entry, when)
	} else if match := logFinished.FindStringSubmatch(text); match != nil {
		p.finish(cmp.Or(id, match[1]), completed, when)
	} else if match := logFailed.FindStringSubmatch(text); match != nil {
		// An error names the rule and the outputs even if a message hid them at the start.
		if attempt := p.finish(id, failed, when); attempt != nil {
			attempt.rule = match[1]
			attempt.outputs = entry.outputs
		}
	}
}

// begin adds an attempt, which counts as aborted until its end is logged.
func (p *logParser) begin(id string, attempt *loggedAttempt, when float64) {
	attempt.start = when
	attempt.status = aborted
	if before := p.latest[id]; before != nil && before.status == failed {
		before.retry = attempt
	}
	p.latest[id] = attempt
	p.attempts = append(p.attempts, attempt)
}

// finish ends a job's latest attempt and returns it, or nil if the log has no start of that job.
func (p *logParser) finish(id string, outcome status, when float64) *loggedAttempt {
	attempt := p.latest[id]
	if attempt != nil {
		attempt.status = outcome
		attempt.end = when
	}
	return attempt
}

// parseFields reads the indented lines of an entry, up to its first empty line.
func parseFields(text string) (attempt *loggedAttempt, id string) {
	attempt = &loggedAttempt{}
	text, _, _ = strings.Cut(text, "\n\n")
	for _, field := range logField.FindAllStringSubmatch(text, -1) {
		switch value := field[2]; field[1] {
		case "input":
			attempt.inputs = parseFileList(value)
		case "output":
			attempt.outputs = parseFileList(value)
		case "jobid":
			id = value
		case "threads":
			attempt.threads, _ = strconv.Atoi(value)
		}
	}
	return attempt, id
}

func parseFileList(list string) []string {
	var files []string
	for name := range strings.SplitSeq(list, ", ") {
		files = append(files, path.Clean(logFileFlag.ReplaceAllString(name, "")))
	}
	return files
}
