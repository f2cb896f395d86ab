package workflow

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var daxStart = regexp.MustCompile(`(?s)^(<[?!].*)?<(\w+:)?adag\b`)

// IsDAX reports whether a text begins like a Pegasus workflow.
func IsDAX(head []byte) bool { return daxStart.Match(head) }

// daxFile is Pegasus' XML. A sub-workflow counts as one job.
type daxFile struct {
	Jobs     []daxJob   `xml:"job"`
	SubDAGs  []daxJob   `xml:"dag"`
	SubDAXes []daxJob   `xml:"dax"`
	Children []daxChild `xml:"child"`
}

type daxChild struct {
	Ref     string `xml:"ref,attr"`
	Parents []struct {
		Ref string `xml:"ref,attr"`
	} `xml:"parent"`
}

type daxJob struct {
	ID      string `xml:"id,attr"`
	Name    string `xml:"name,attr"`
	Runtime string `xml:"runtime,attr"`
	Cores   string `xml:"cores,attr"`
	// Version 3 has the run time and the cores here.
	Profiles []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"profile"`
	Uses []struct {
		File string `xml:"file,attr"`
		Name string `xml:"name,attr"`
		Link string `xml:"link,attr"`
		Size string `xml:"size,attr"`
	} `xml:"uses"`
}

// profile returns the first value that the job's profiles have for a key.
func (j daxJob) profile(key string) string {
	for _, profile := range j.Profiles {
		if strings.ToLower(profile.Key) == key && profile.Value != "" {
			return profile.Value
		}
	}
	return ""
}

type daxReader struct {
	*record
	index taskIndex
}

// ReadDAX reads a Pegasus workflow whose jobs have run times. The path is for messages.
func ReadDAX(path string, text []byte) (*ingest.Result, error) {
	var file daxFile
	decoder, _ := textfile.NewXML(text)
	if err := decoder.Decode(&file); err != nil {
		if syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
			return nil, fmt.Errorf("%s:%d: not valid XML: %s", path, syntax.Line, syntax.Msg)
		}
		return nil, fmt.Errorf("%s: not valid XML: %w", path, err)
	}

	r := daxReader{record: newRecord(path), index: taskIndex{}}
	for _, job := range slices.Concat(file.Jobs, file.SubDAGs, file.SubDAXes) {
		if err := r.index.add(job.ID, len(r.tasks)); err != nil {
			return nil, r.errorf("%w", err)
		}
		if err := r.addJob(job); err != nil {
			return nil, r.errorf("job %q: %w", job.ID, err)
		}
	}
	if len(r.tasks) == 0 {
		return nil, r.errorf("the workflow has no jobs")
	}
	if r.outcomes.untimed == len(r.tasks) {
		return nil, r.errorf("no job has a runtime: the file only specifies the workflow")
	}

	if err := r.readEdges(file.Children); err != nil {
		return nil, err
	}
	r.inferEdgesIfNone()
	return r.build()
}

func (r *daxReader) addJob(job daxJob) error {
	runtimeText := cmp.Or(job.Runtime, job.profile("runtime"))
	if runtimeText == "" {
		r.outcomes.untimed++
	}
	runtime, err := numberOrZero(runtimeText)
	if err != nil {
		return err
	}
	cores, err := numberOrZero(cmp.Or(job.Cores, job.profile("cores")))
	if err != nil {
		return err
	}

	runtime = r.outcomes.nonNegative(runtime)
	t := task{id: job.ID, kind: job.Name, length: runtime, code: runtime, cores: wholeCores(cores)}
	for _, file := range job.Uses {
		size, err := numberOrZero(file.Size)
		if err != nil {
			return err
		}
		use := r.files.use(cmp.Or(file.File, file.Name), size)
		direction := strings.ToLower(file.Link)
		if direction == "input" || direction == "inout" {
			t.inputs = append(t.inputs, use)
		}
		if direction == "output" || direction == "inout" {
			t.outputs = append(t.outputs, use)
		}
	}
	r.add(t)
	return nil
}

func numberOrZero(text string) (float64, error) { return units.ParseNumber(cmp.Or(text, "0")) }

func (r *daxReader) readEdges(children []daxChild) error {
	for _, child := range children {
		for _, parent := range child.Parents {
			for _, id := range [...]string{parent.Ref, child.Ref} {
				if !r.index.has(id) {
					return r.errorf("a dependency names the job %s", r.index.missing(id))
				}
			}
			r.link(r.index[parent.Ref], r.index[child.Ref])
		}
	}
	return nil
}
