package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// sacctFields is what to ask sacct for.
const sacctFields = "JobID,JobName,State,Submit,Eligible,Start,Elapsed,AllocTRES,TotalCPU,MaxRSS,NTasks,SubmitLine"

// withSacctNames returns a copy of a table in which "Job ID" is JobID, if that has sacct's own separator.
func withSacctNames(table *textfile.Table) *textfile.Table {
	renamed := *table
	if table.Separator == '|' {
		renamed.Columns = make([]string, len(table.Columns))
		for i, column := range table.Columns {
			renamed.Columns[i] = withoutGaps(column)
		}
	}
	return &renamed
}

func isSacctListing(header *textfile.Table) bool {
	table := withSacctNames(header)
	hasOwnColumn := table.Has("jobname", "state", "elapsed", "elapsedraw", "ncpus", "alloccpus", "alloctres", "submit")
	lacksOnlyIDs := table.Separator == '|' && table.Has("jobname") && table.Has("elapsed")
	return (table.Has("jobid", "jobidraw") && hasOwnColumn || lacksOnlyIDs) && !table.Has("duration") && !isTaskTable(header)
}

// IsSacct reports whether a text begins like the output of Slurm's sacct.
func IsSacct(head []byte) bool { return textfile.FindHeader("", head, isSacctListing) != nil }

// slurmJob is a job's row in the listing, with what belongs to it.
type slurmJob struct {
	row   textfile.Row
	steps []textfile.Row
	id    string
	// submission is the id without the index in an array: what one call of sbatch made.
	submission string
	status     status
	// eligible is when nothing but room held it back any more. Its submission or else its start stands in for that; otherwise it is NaN.
	eligible float64
}

type sacctReader struct {
	*record
	table *textfile.Table
	jobs  []*slurmJob // by task
}

// ReadSacct reads the output of sacct -P. Each job is a task, and its steps only show what it used.
// The path is for messages.
func ReadSacct(path string, text []byte) (*ingest.Result, error) {
	table := textfile.FindHeader(path, text, isSacctListing)
	if table == nil {
		return nil, fmt.Errorf("%s:1: no header line of sacct, with JobID and Elapsed", path)
	}
	table = withSacctNames(table)
	r := sacctReader{record: newRecord(path), table: table}
	if table.Separator == ' ' {
		return nil, r.errorf("sacct cuts and pads its columns unless it gets -P; run sacct -P -o %s", sacctFields)
	}
	hasTimes := table.Has("elapsed", "elapsedraw") || table.Has("start") && table.Has("end")
	if !hasTimes {
		return nil, r.errorf("the listing has no times; run sacct -P -o %s", sacctFields)
	}
	if !table.Has("jobid", "jobidraw") {
		return nil, r.errorf("without JobID, a job cannot be told from its steps; run sacct -P -o %s", sacctFields)
	}

	mend := func(rows []textfile.Row) []textfile.Row { return r.rejoinFreeText(r.withoutCutRow(rows, text)) }
	if err := table.ReadMendedRows(mend); err != nil {
		return nil, err
	}
	if err := r.readJobs(); err != nil {
		return nil, err
	}
	r.linkJobs()
	makeIDsUnique(r.tasks)
	return r.build()
}

// withoutCutRow drops a last row that lacks both cells and its line end.
func (r *sacctReader) withoutCutRow(rows []textfile.Row, text []byte) []textfile.Row {
	last := len(rows) - 1
	if last < 1 || endsItsLastLine(text) || len(rows[last].Cells) >= namedColumns(r.table) {
		return rows
	}
	r.warnOfCutRows(1, rows[last])
	return rows[:last]
}

// rejoinFreeText mends the rows with a separator in the command line or the name, since sacct quotes nothing.
func (r *sacctReader) rejoinFreeText(rows []textfile.Row) []textfile.Row {
	column := slices.Index(r.table.Columns, "submitline")
	if column < 0 {
		column = slices.Index(r.table.Columns, "jobname")
	}
	for i, row := range rows {
		extra := len(row.Cells) - len(r.table.Columns)
		if extra > 0 && column >= 0 {
			whole := strings.Join(row.Cells[column:column+extra+1], string(r.table.Separator))
			rows[i].Cells = slices.Replace(row.Cells, column, column+extra+1, whole)
		}
	}
	return rows
}

// value returns the first of the columns' cells that has one.
func (r *sacctReader) value(row textfile.Row, columns ...string) string {
	for _, column := range columns {
		if cell := valueOf(r.table.Cell(row, column)); cell != "" {
			return cell
		}
	}
	return ""
}

// slurmID captures the job, its submission and the step in 7, 7.batch, 7_3.0, 7_[4-9%2], or 7+1 of a heterogeneous job.
var slurmID = regexp.MustCompile(`^((\d+)(?:_\d+|_\[.*|\+\d+)?)(\.[\w+]+)?$`)

// groupRows gives each step to the latest job with its id. A job that was requeued comes once for each attempt.
func (r *sacctReader) groupRows() ([]*slurmJob, error) {
	var jobs []*slurmJob
	latest := map[string]*slurmJob{}
	for _, row := range r.table.Rows {
		cell := r.value(row, "jobid", "jobidraw")
		parts := slurmID.FindStringSubmatch(cell)
		if parts == nil {
			return nil, r.table.Errorf(row, "%q is no id of a Slurm job or step", cell)
		}
		id := parts[1]
		if isStep := parts[3] != ""; isStep {
			if latest[id] == nil {
				return nil, r.table.Errorf(row, "the step %s has no row of its job above it", cell)
			}
			latest[id].steps = append(latest[id].steps, row)
			continue
		}

		status, err := r.statusOf(row)
		if err != nil {
			return nil, r.table.Errorf(row, "%w", err)
		}
		if earlier := latest[id]; earlier != nil && earlier.status != failed && r.value(earlier.row, "start") == r.value(row, "start") {
			return nil, r.table.Errorf(row, "the job %s is on line %d too", id, earlier.row.Line)
		}
		latest[id] = &slurmJob{row: row, id: id, submission: parts[2], status: status}
		jobs = append(jobs, latest[id])
	}
	return jobs, nil
}

// statusOf knows the states in sacct's manual.
func (r *sacctReader) statusOf(row textfile.Row) (status, error) {
	if !r.table.Has("state") {
		return completed, nil
	}
	cell := r.table.Cell(row, "state")
	state, _, _ := strings.Cut(strings.ToUpper(cell), " ") // as in "CANCELLED by 1000"
	switch strings.TrimSuffix(state, "+") {
	case "COMPLETED", "COMPLETING":
		return completed, nil
	case "FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "DEADLINE", "PREEMPTED", "REQUEUED":
		return failed, nil
	case "CANCELLED", "PENDING", "RUNNING", "SUSPENDED", "RESIZING", "REVOKED", "": // the last if the line was cut off
		return aborted, nil
	}
	return aborted, fmt.Errorf("%q is no state of a Slurm job", cell)
}

func (r *sacctReader) readJobs() error {
	jobs, err := r.groupRows()
	if err != nil {
		return err
	}
	if len(jobs) == 0 {
		return checkSomethingRan(r.record, 0)
	}
	times, err := r.readTimes(jobs)
	if err != nil {
		return err
	}

	withoutStart := 0
	origin := math.Inf(1)
	for i, job := range jobs {
		t, err := r.taskOf(job, times[i])
		if err != nil {
			return r.table.Errorf(job.row, "%w", err)
		}
		if !r.admit(job.status, t.length > 0) {
			continue
		}

		job.eligible = min(firstKnown(times[i].eligible, times[i].submit, t.start), t.start)
		if isKnown(t.start) {
			origin = min(origin, firstKnown(times[i].submit, t.start))
		} else {
			withoutStart++
		}
		r.add(t)
		r.jobs = append(r.jobs, job)
	}
	r.origin = &origin
	useStartsIfComplete(r.record, withoutStart, len(r.tasks))
	return checkSomethingRan(r.record, len(jobs))
}

// slurmTimes are the points in time of one job, each NaN if it is not known.
type slurmTimes struct{ submit, eligible, start, end float64 }

func (r *sacctReader) readTimes(jobs []*slurmJob) ([]slurmTimes, error) {
	rows := make([]textfile.Row, len(jobs))
	for i, job := range jobs {
		rows[i] = job.row
		for column, cell := range job.row.Cells {
			if cell == "Unknown" { // a time that has not come yet
				job.row.Cells[column] = ""
			}
		}
	}
	columns := []string{"submit", "eligible", "start", "end"}
	if first := r.value(rows[0], columns...); first != "" && !isClockTime(first) {
		return nil, r.table.Errorf(rows[0], "%q is neither a date nor the seconds since 1970; use the listing as sacct wrote it", first)
	}
	moments, err := readMoments(r.table, rows, textfile.Numbers{}, second, columns...)
	if err != nil {
		return nil, err
	}
	times := make([]slurmTimes, len(jobs))
	for i := range times {
		times[i] = slurmTimes{submit: moments[0][i], eligible: moments[1][i], start: moments[2][i], end: moments[3][i]}
	}
	return times, nil
}

func (r *sacctReader) taskOf(job *slurmJob, times slurmTimes) (task, error) {
	elapsed, err := parseSlurmSpan(r.value(job.row, "elapsed", "elapsedraw"))
	if err != nil {
		return task{}, fmt.Errorf("the elapsed time %w", err)
	}
	length := firstKnown(elapsed, times.end-times.start)
	if !isKnown(length) && job.status == completed {
		return task{}, errors.New("the job completed, but has no elapsed time")
	}
	length = r.outcomes.nonNegative(firstKnown(length, 0))

	t := task{
		id:     job.id,
		kind:   cmp.Or(r.value(job.row, "jobname"), job.submission),
		start:  firstKnown(times.start, times.end-length),
		length: length,
		code:   length,
	}
	if err := r.readRequests(job.row, &t); err != nil {
		return task{}, err
	}
	if job.status != completed {
		t.fail()
	}
	err = r.readUsage(job, &t)
	return t, err
}

// parseSlurmSpan reads "1-02:03:04", "03:04.567" or plain seconds, and returns NaN for an empty text.
func parseSlurmSpan(text string) (float64, error) {
	if text == "" {
		return math.NaN(), nil
	}
	// Slurm leaves out the hours, never the seconds.
	if strings.Count(text, ":") == 1 {
		text = "0:" + text
	}
	return textfile.Numbers{}.Span(text, second)
}
