package workflow

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

type daxFile struct {
	Jobs     []daxJob `xml:"job"`
	SubDAGs  []daxJob `xml:"dag"`
	SubDAXes []daxJob `xml:"dax"`
	Children []struct {
		Ref     string `xml:"ref,attr"`
		Parents []struct {
			Ref string `xml:"ref,attr"`
		} `xml:"parent"`
	} `xml:"child"`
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
	r, index := newRecord(path), names{}
	for _, jobs := range [...][]daxJob{file.Jobs, file.SubDAGs, file.SubDAXes} {
		for _, job := range jobs {
			if err := index.add(job.ID, len(r.tasks)); err != nil {
				return nil, r.errorf("%w", err)
			}
			if err := r.addDAXJob(job); err != nil {
				return nil, r.errorf("job %q: %w", job.ID, err)
			}
		}
	}
	switch len(r.tasks) {
	case 0:
		return nil, r.errorf("the workflow has no jobs")
	case r.outcomes.untimed:
		return nil, r.errorf("no job has a runtime: the file only specifies the workflow")
	}
	for _, child := range file.Children {
		for _, parent := range child.Parents {
			for _, id := range [...]string{parent.Ref, child.Ref} {
				if _, known := index[id]; !known {
					return nil, r.errorf("a dependency names the job %q, which does not exist%s", id, suggest.Nearest(id, maps.Keys(index)))
				}
			}
			r.link(index[parent.Ref], index[child.Ref])
		}
	}
	r.inferEdgesIfNone()
	return r.build()
}

func (r *record) addDAXJob(job daxJob) error {
	for _, profile := range job.Profiles {
		switch strings.ToLower(profile.Key) {
		case "runtime":
			job.Runtime = cmp.Or(job.Runtime, profile.Value)
		case "cores":
			job.Cores = cmp.Or(job.Cores, profile.Value)
		}
	}
	if job.Runtime == "" {
		r.outcomes.untimed++
	}
	var fault error
	number := func(text string) float64 {
		value, err := units.ParseNumber(cmp.Or(text, "0"))
		fault = cmp.Or(fault, err)
		return value
	}
	t := task{id: job.ID, kind: job.Name, code: r.seconds(number(job.Runtime)), cores: coresOf(number(job.Cores))}
	for _, uses := range job.Uses {
		use, link := r.files.use(cmp.Or(uses.File, uses.Name), number(uses.Size)), strings.ToLower(uses.Link)
		if link == "input" || link == "inout" {
			t.inputs = append(t.inputs, use)
		}
		if link == "output" || link == "inout" {
			t.outputs = append(t.outputs, use)
		}
	}
	t.length = t.code
	r.tasks = append(r.tasks, t)
	return fault
}
