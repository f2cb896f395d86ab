package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace"
)

// Balance writes how evenly a run spreads its work.
func Balance(out Output, run *trace.Run, b *advisor.Balance) error {
	return Write(out, balance{wording{run: run}, b}, b.Warnings)
}

type balance struct {
	wording
	*advisor.Balance
}

func efficiencies(b *advisor.Balance) string {
	return fmt.Sprintf("load balance %s, serialisation %s, transfer %s", units.Percent(b.LoadBalance), units.Percent(b.Serialisation), units.Percent(b.Transfer))
}

func parallelEfficiency(b *advisor.Balance) float64 {
	return b.LoadBalance * b.Serialisation * b.Transfer
}

// balanceRemark is empty unless evening out some function gains enough to show.
func (w wording) balanceRemark(b *advisor.Balance) string {
	var gains []string
	for i := 0; b != nil && i < len(b.Functions) && b.Functions[i].Gain >= negligibleGain; i++ {
		f := b.Functions[i]
		gains = append(gains, fmt.Sprintf("%s (heaviest on %s) gains %s", printable.Short(f.Function.Name), f.Heaviest, units.Percent(f.Gain)))
	}
	if gains == nil {
		return ""
	}
	return fmt.Sprintf("The run is data-parallel (%s). With no tuning at all, evening out %s; see pathtune balance.", efficiencies(b), joinWithAnd(gains))
}

func (b balance) Document() *Document {
	d, processors := b.begin(), len(b.run.Graph.Processors())
	if b.DataParallel {
		d.Say("The run is data-parallel: %d of %d processors spend their time in the same %ss, so its critical paths are near-identical.", b.Alike, processors, b.noun())
	} else {
		d.Say("The run is not data-parallel: its %s and its critical path do not share one mix of %ss.", units.Count(processors, "processor"), b.noun())
	}
	d.Say("Its parallel efficiency is %s, the product of %s.", units.Percent(parallelEfficiency(b.Balance)), efficiencies(b.Balance))
	const visible = 0.0005
	uneven := slices.DeleteFunc(slices.Clone(b.Functions), func(f advisor.UnevenFunction) bool { return math.Abs(f.Gain) < visible })
	if len(uneven) == 0 {
		d.Say("Evening out any one shared %s changes next to nothing.", b.noun())
	} else {
		d.show([]string{b.heading(), "Source", "Heaviest", "There", "Mean", "On the path", "Gain if even"}, 3, len(uneven), func(i int) []string {
			f := uneven[i]
			return []string{f.Function.Name, briefSource(f.Function), f.Heaviest, b.time(f.Most), b.time(f.Mean), b.time(f.Critical), units.Percent(f.Gain)}
		})
	}
	if len(b.Serial) > 0 {
		d.Say("These run on one processor only, so they must be tuned or made parallel: %s.", someOf(len(b.Serial), func(i int) string {
			f := b.Serial[i]
			return fmt.Sprintf("%s on %s (%s of the critical path)", printable.Short(f.Function.Name), f.Heaviest, percentOf(f.Critical, b.Makespan))
		}))
	}
	if len(b.Processors) > 0 {
		d.show([]string{"Processor", "Code", "Others wait for it", "Gain if at the mean"}, 1, len(b.Processors), func(i int) []string {
			p := b.Processors[i]
			return []string{p.Name, b.time(p.Code), b.time(p.Waiting), units.Percent(p.Gain)}
		})
	}
	d.Say("Each gain is for that change alone, by replay; whatif --balance NAME combines them. Assumed: work moves at no cost, among the processors that run it now.")
	return d
}

type balanceJSON struct {
	DataParallel  bool                 `json:"data_parallel"`
	Parallel      float64              `json:"parallel_efficiency"`
	LoadBalance   float64              `json:"load_balance"`
	Serialisation float64              `json:"serialisation"`
	Transfer      float64              `json:"transfer"`
	Functions     []unevenFunctionJSON `json:"functions"`
	Processors    []lateProcessorJSON  `json:"processors"`
	Serial        []serialFunctionJSON `json:"serial"`
}

type serialFunctionJSON struct {
	Type      string  `json:"type"`
	Processor string  `json:"processor"`
	Critical  float64 `json:"critical_time"`
}

type unevenFunctionJSON struct {
	Type     string  `json:"type"`
	Source   *string `json:"source"`
	Critical float64 `json:"critical_time"`
	Mean     float64 `json:"mean_time"`
	Heaviest string  `json:"heaviest"`
	Most     float64 `json:"heaviest_time"`
	Gain     float64 `json:"gain"`
}

type lateProcessorJSON struct {
	Name    string  `json:"name"`
	Code    float64 `json:"code_time"`
	Waiting float64 `json:"waiting_caused"`
	Gain    float64 `json:"gain"`
}

func newBalanceJSON(b *advisor.Balance) *balanceJSON {
	if b == nil {
		return nil
	}
	out := &balanceJSON{b.DataParallel, parallelEfficiency(b), b.LoadBalance, b.Serialisation, b.Transfer, []unevenFunctionJSON{}, []lateProcessorJSON{}, []serialFunctionJSON{}}
	for _, f := range b.Serial {
		out.Serial = append(out.Serial, serialFunctionJSON{f.Function.Name, f.Heaviest, f.Critical})
	}
	for _, f := range b.Functions {
		out.Functions = append(out.Functions, unevenFunctionJSON{f.Function.Name, optional(f.Function.Source()), f.Critical, f.Mean, f.Heaviest, f.Most, f.Gain})
	}
	for _, p := range b.Processors {
		out.Processors = append(out.Processors, lateProcessorJSON(p))
	}
	return out
}

type balanceResultJSON struct {
	runJSON
	*balanceJSON
	Warnings []trace.Warning `json:"warnings"`
}

// runJSON heads the results that predict more than one thing.
type runJSON struct {
	Makespan float64 `json:"makespan"`
	Unit     *string `json:"unit"`
}

func (b balance) JSON() balanceResultJSON {
	return balanceResultJSON{runJSON{b.Makespan, optional(b.run.Unit)}, newBalanceJSON(b.Balance), ListOf(b.Warnings)}
}

func (b balance) CSV() [][]string {
	rows := [][]string{{"type", "source", "critical_time", "mean_time", "heaviest", "heaviest_time", "gain"}}
	for _, f := range b.Functions {
		rows = append(rows, []string{
			CSVText(f.Function.Name), CSVText(f.Function.Source()), CSVNumber(f.Critical), CSVNumber(f.Mean), CSVText(f.Heaviest), CSVNumber(f.Most), CSVNumber(f.Gain),
		})
	}
	return rows
}
