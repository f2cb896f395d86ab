package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
)

func (a advice) sayLink(d *Document) {
	if a.Link == nil {
		return
	}
	verdict := "Code limits the run more than the master's link does."
	if a.Link.HalvedLink > a.Link.HalvedCode {
		verdict = "The master's link limits the run more than code does."
	}
	d.Say("%s The link is busy %s of the time. In this schedule, halving the time of all transfers would gain %s, and that of all code %s.",
		verdict, percentOf(a.Link.Busy, a.Makespan), units.Percent(a.Link.HalvedLink), units.Percent(a.Link.HalvedCode))
}

type linkJSON struct {
	Busy       float64 `json:"busy_time"`
	HalvedLink float64 `json:"halved_link_gain"`
	HalvedCode float64 `json:"halved_code_gain"`
}

func newLinkJSON(l *advisor.Link) *linkJSON { return (*linkJSON)(l) }

func (s schedules) showTransfers(d *Document) {
	const mostShown = 8
	busy, files := 0.0, map[int]bool{}
	for _, t := range s.Transfers {
		busy, files[t.File] = busy+t.Finish-t.Start, true
	}
	d.Say("The master sends %s in %s, and is busy %s of the time.", units.Count(len(files), "file"), units.Count(len(s.Transfers), "transfer"), percentOf(busy, s.Makespan))
	if len(s.Transfers) == 0 {
		return
	}
	d.ShowAll([]string{"File", "To", "From", "Until"}, 2, min(len(s.Transfers), mostShown), func(i int) []string {
		t := s.Transfers[i]
		return []string{s.files[t.File].Name, s.Platform.Processors[t.Processor].Name, s.time(t.Start), s.time(t.Finish)}
	})
	if len(s.Transfers) > mostShown {
		d.Say("%s left out; --format json has them all.", units.Count(len(s.Transfers)-mostShown, "more transfer"))
	}
}

type transferJSON struct {
	File      string  `json:"file"`
	Processor int     `json:"processor"`
	Start     float64 `json:"start"`
	Finish    float64 `json:"finish"`
}

func (s schedules) transfersJSON() (list []transferJSON) {
	for _, t := range s.Transfers {
		list = append(list, transferJSON{s.files[t.File].Name, t.Processor, t.Start, t.Finish})
	}
	return list
}
