package workflow

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// These match a line of a log without the space around it.
var (
	logStamp     = regexp.MustCompile(`^\[(\w{3} \w{3} +\d+ [\d:]{8} \d{4})\] *(.*)`)
	logTouchFlag = regexp.MustCompile(`^Command: .* (--touch|-[Ffkpq]*t[Ffkpq]*|(-e|--executor)[ =]touch)( |$)`)
	logProvided  = regexp.MustCompile(`^Provided (cores|\w+ nodes|resources): (.*)`)
	// A row of the table of rules is "name, count", up to version 7 with the least and most threads, and before 6.5 "count, name".
	logRuleRow    = regexp.MustCompile(`^(\S+) +(\d+)(?: +(\d+) +(\d+))?$`)
	logOldRuleRow = regexp.MustCompile(`^(\d+)\t(\S+)$`)

	logStarted     = regexp.MustCompile(`^(local)?(rule|checkpoint) (\S+):$`)
	logWithMessage = regexp.MustCompile(`^Job (\d+):`)
	logCheckpoint  = regexp.MustCompile(`^(DAG of|Downstream) jobs will be updated after completion`)
	logGroup       = regexp.MustCompile(`^[Gg]roup job .* \(jobs in lexicogr`)
	logSubmitted   = regexp.MustCompile(`^(Submitted (\w+ )?job |Job \S+ has been submitted)`)
	logFailed      = regexp.MustCompile(`^Error in (?:rule (\S+):|group )`)
	logFinished    = regexp.MustCompile(`^Finished job(?:id:)? (\d+)(?: \(Rule: (\S+)\))?`)
	logProgress    = regexp.MustCompile(`^\d+ of (\d+) steps `)
	logField       = regexp.MustCompile(`^(input|output|jobid|benchmark|threads|resources|Reason): (.*)`)
)

var (
	// logFileFlag matches what may follow a file's name, such as " (pipe)".
	logFileFlag = regexp.MustCompile(` \([a-z ]+\)$`)
	// logReasonFiles matches the files in the reason for a job.
	logReasonFiles = regexp.MustCompile(`(Missing output files|Input files updated by another job): ([^;]+)`)
	// terminalColour is in a log that was captured from the screen.
	terminalColour = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// logOpening matches a line that only Snakemake writes.
	logOpening = regexp.MustCompile(`(?m)^(Building DAG of jobs\.\.\.|Provided (cores|\w+ nodes): \d|\[.{24}\]\s+(local)?rule \S+:)`)
)

// clockChange is how far the clocks are put back or forward for the summer.
const clockChange = 3600 * second

// IsSnakemake reports whether a file begins like Snakemake's log, or like a tar file, which may hold its folder.
func IsSnakemake(head []byte) bool {
	text, _ := io.ReadAll(textfile.Decode(bytes.NewReader(head))) // what could be decoded is enough
	return isTar(head) || logOpening.MatchString(plainLog(text))
}

func plainLog(text []byte) string { return terminalColour.ReplaceAllString(textfile.WithLF(text), "") }

// logParser follows each job through the lines of a log.
type logParser struct {
	snakemakeLog
	line int
	now  float64
	// clocksPutBack is added to each time, so that none goes back with the clocks.
	clocksPutBack float64

	latest map[int]*jobAttempt // by the job's id
	// entry is what the fields that follow belong to: an attempt that starts, or the report of an error.
	entry   *jobAttempt
	inError bool

	groups    int
	openGroup int // 0 outside a group
	growth    growthOfDAG
}

// parseLog takes the log's local times for UTC.
func parseLog(file folderFile) *snakemakeLog {
	p := logParser{latest: map[int]*jobAttempt{}}
	p.path = file.path
	p.ruleJobs = map[string]int{}
	p.ruleThreads = map[string]int{}
	for line := range strings.Lines(lastRunIn(plainLog(file.text))) {
		p.line++
		p.readLine(strings.TrimSpace(line))
	}
	p.expansions = p.growth.expansions

	name := strings.TrimSuffix(filepath.Base(file.name), logSuffix)
	began, err := time.Parse("2006-01-02T150405", name)
	if err == nil {
		p.began = float64(began.UnixMicro()) / 1e6
	}
	// A log that was renamed, or whose name does not fit its times, begins with its first job.
	if len(p.attempts) > 0 && (err != nil || p.began > p.attempts[0].logged.start+second) {
		p.began = p.attempts[0].logged.start
	}
	return &p.snakemakeLog
}

// lastRunIn drops the earlier runs from a file that several have written to, such as nohup.out.
func lastRunIn(text string) string {
	lastOpening := max(strings.LastIndex(text, "Building DAG of jobs"), 0)
	return text[max(strings.LastIndex(text[:lastOpening], "Complete log"), 0):]
}

func (p *logParser) readLine(line string) {
	if match := logStamp.FindStringSubmatch(line); match != nil {
		p.readStamp(match[1])
		line = match[2]
	}
	if p.now == 0 {
		p.readHeader(line)
		return
	}

	if match := logField.FindStringSubmatch(line); match != nil {
		p.readField(match[1], match[2])
	} else if match := logFinished.FindStringSubmatch(line); match != nil {
		p.readFinish(number(match[1]), match[2])
	} else if match := logFailed.FindStringSubmatch(line); match != nil {
		p.entry = &jobAttempt{rule: match[1]}
		p.inError = true
	} else if match := logProgress.FindStringSubmatch(line); match != nil {
		p.growth.addTotal(number(match[1]))
	} else if !p.inError { // the error of a group lists its rules as if they started
		p.readLaunch(line)
	}
}

// number reads the digits that a text begins with. Too many give the largest int, which stands for no limit.
func number(text string) int {
	digits, _, _ := strings.Cut(text, " ")
	value, _ := strconv.Atoi(digits)
	return max(value, 0)
}

func (p *logParser) readStamp(stamp string) {
	p.entry = nil
	p.inError = false
	when, err := time.Parse(time.ANSIC, stamp)
	if err != nil {
		return
	}
	now := float64(when.Unix()) + p.clocksPutBack
	if back := p.now - now; back > longestLogDelay && back <= clockChange {
		p.clocksPutBack += clockChange
		now += clockChange
	}
	p.now = now
}

// readHeader reads a line that comes before the first job.
func (p *logParser) readHeader(line string) {
	if match := logProvided.FindStringSubmatch(line); match != nil {
		switch match[1] {
		case "cores":
			p.cores = number(match[2])
		case "resources":
			p.limits = parseResources(match[2])
		default:
			p.nodes = number(match[2])
		}
	} else if match := logRuleRow.FindStringSubmatch(line); match != nil {
		p.addRule(match[1], match[2], match[3], match[4])
	} else if match := logOldRuleRow.FindStringSubmatch(line); match != nil {
		p.addRule(match[2], match[1], "", "")
	} else if logTouchFlag.MatchString(line) {
		p.hasTouchFlag = true
	}
}

// addRule keeps the first row of a name, since the table's last is "total", as a rule may be called too.
func (p *logParser) addRule(rule, jobs, fewestThreads, mostThreads string) {
	if _, isKnown := p.ruleJobs[rule]; isKnown {
		return
	}
	p.ruleJobs[rule] = number(jobs)
	if fewestThreads == mostThreads {
		p.ruleThreads[rule] = number(mostThreads)
	}
}

// readLaunch reads a line on how a job or a group is started.
func (p *logParser) readLaunch(line string) {
	if match := logStarted.FindStringSubmatch(line); match != nil {
		// The log names the threads only if there are several.
		p.entry = &jobAttempt{rule: match[3], threads: 1, isCheckpoint: match[2] == "checkpoint"}
		p.entry.isRemote = p.nodes > 0 && match[1] != "local"
		return
	}
	if match := logWithMessage.FindStringSubmatch(line); match != nil {
		p.entry = &jobAttempt{hasMessage: true, isRemote: p.nodes > 0}
		p.begin(number(match[1]))
		return
	}

	switch {
	case logCheckpoint.MatchString(line) && p.entry != nil:
		p.entry.isCheckpoint = true
	case logGroup.MatchString(line):
		p.groups++
		p.openGroup = p.groups
	case logSubmitted.MatchString(line) || strings.HasPrefix(line, "Select jobs"):
		p.openGroup = 0
	}
}

func (p *logParser) readField(name, value string) {
	if p.entry == nil {
		return
	}
	switch name {
	case "input":
		p.entry.inputs, _ = parseFileList(value)
	case "output":
		p.entry.outputs, p.entry.streams = parseFileList(value)
	case "benchmark":
		p.entry.benchmark = value
	case "threads":
		p.entry.threads = number(value)
	case "resources":
		p.entry.resources = parseResources(value)
	case "Reason":
		p.entry.readReason(value)
	case "jobid":
		if p.inError {
			p.end(number(value), failed, p.entry.rule)
		} else if p.entry.logged == nil {
			p.begin(number(value))
		}
	}
}

// readReason takes the files of a job with a message from the reason why it ran. That may name only some.
func (a *jobAttempt) readReason(reason string) {
	for _, match := range logReasonFiles.FindAllStringSubmatch(reason, -1) {
		files, _ := parseFileList(match[2])
		if strings.HasPrefix(match[1], "Missing") {
			a.outputs = files
		} else {
			a.inputs = files
		}
	}
}

// begin adds the entry as an attempt, which counts as aborted until its end is logged.
func (p *logParser) begin(jobID int) {
	attempt := p.entry
	attempt.jobID = jobID
	attempt.logged = &loggedTimes{log: &p.snakemakeLog, start: p.now, end: p.now, startLine: p.line}
	attempt.status = aborted
	if attempt.isRemote {
		attempt.group = p.openGroup
	}
	if before := p.latest[jobID]; before != nil && before.status == failed {
		before.retry = attempt
		attempt.rule = cmp.Or(attempt.rule, before.rule)
	}
	p.latest[jobID] = attempt
	p.attempts = append(p.attempts, attempt)
}

// end ends a job's latest attempt and returns it, or nil if the log has none that is running.
// The rule is named here, if at all, even where a message hid it at the start.
func (p *logParser) end(jobID int, outcome status, rule string) *jobAttempt {
	p.openGroup = 0
	attempt := p.latest[jobID]
	if attempt == nil || attempt.status != aborted {
		return nil
	}
	attempt.status = outcome
	attempt.rule = cmp.Or(attempt.rule, rule)
	attempt.logged.end = p.now
	attempt.logged.endLine = p.line
	return attempt
}

func (p *logParser) readFinish(jobID int, rule string) {
	p.entry = nil
	p.growth.addFinish(p.end(jobID, completed, rule))
}

func parseFileList(list string) (files, streams []string) {
	for item := range strings.SplitSeq(list, ", ") {
		name := path.Clean(logFileFlag.ReplaceAllString(item, ""))
		files = append(files, name)
		if strings.HasSuffix(item, " (pipe)") || strings.HasSuffix(item, " (service)") {
			streams = append(streams, name)
		}
	}
	return files, streams
}
