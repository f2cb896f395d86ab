package replay

import (
	"encoding/json"
	"slices"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// portable is a run in the form that a page plays. Of its work only the types with a slider vary. It has edges or an engine.
type portable struct {
	Work   portableWork    `json:"work"`
	Edges  *portableEdges  `json:"edges,omitempty"`
	Farm   *portableFarm   `json:"farm,omitempty"`
	Engine *portableEngine `json:"engine,omitempty"`
}

// portableWork gives each task the entries up to its End. Slider counts from 1, and is 0 for fixed time.
type portableWork struct {
	End    []uint32    `json:"end"`
	Slider []graph.Key `json:"slider"`
	Time   []float64   `json:"time"`
}

type portableEdges struct {
	End   []uint32  `json:"end"`
	From  []int32   `json:"from"`
	Delay []float64 `json:"delay,omitempty"`
}

type portableFarm struct {
	Requests [][]int32 `json:"requests"`
	Stretch  float64   `json:"stretch"`
}

type portableEngine struct {
	PoolCores []int         `json:"poolCores"`
	QuotaJobs []int         `json:"quotaJobs"`
	Jobs      []portableJob `json:"jobs"`
}

// portableJob has the fields of a dispatch.Claim. Its keys are short, since they come once for each job.
type portableJob struct {
	Task     taskgraph.Task `json:"t"`
	Cores    int32          `json:"c"`
	Pool     int32          `json:"p"`
	Quota    int32          `json:"q"`
	Rank     int32          `json:"r"`
	Patience float64        `json:"w"`
	Unheld   float64        `json:"u"`
	After    []int32        `json:"a"`
}

// Portable returns the run as JSON, from which a page finds the makespan at any improvements of the given types.
// It is nil if that takes more than so many bytes.
func (p *Player) Portable(sliders []int, mostBytes int) json.RawMessage {
	const leastBytesPerTask = 8
	edges := graph.Of(p.run.Graph).Edges
	if most := mostBytes / leastBytesPerTask; p.run.Graph.Len() > most && (!p.IsFixed() || graph.CountChains(edges) > most) {
		return nil
	}
	var out portable
	work, keys := p.workBySlider(sliders), make([]int32, len(sliders)+1)
	for key := range keys {
		keys[key] = int32(key)
	}
	switch {
	case p.engine != nil:
		out.Engine = p.portableEngine()
	case p.farm != nil:
		edges, out.Farm = p.farm.Edges, &portableFarm{p.farm.Requests, p.farm.Stretch}
	default:
		edges, work = graph.Merge(edges, work, keys, len(keys))
	}
	if out.Work = (portableWork{work.End, work.Key, work.Time}); out.Engine == nil {
		out.Edges = &portableEdges{edges.End, edges.From, edges.Delay}
	}
	if encoded, err := json.Marshal(out); err == nil && len(encoded) <= mostBytes {
		return encoded
	}
	return nil
}

// workBySlider keeps every entry, so that sums are rounded as here, and a tie in the order falls the same way.
func (p *Player) workBySlider(sliders []int) *graph.Work {
	work := graph.Of(p.run.Graph).Work
	keys := make([]graph.Key, 0, len(work.Key))
	for t := range p.run.Graph.Tasks() {
		for k := range p.types.Work(t) {
			keys = append(keys, graph.Key(1+slices.Index(sliders, k)))
		}
	}
	return &graph.Work{End: work.End, Key: keys, Time: work.Time}
}

func (p *Player) portableEngine() *portableEngine {
	e := &portableEngine{QuotaJobs: []int{}}
	for _, pool := range p.engine.Pools {
		e.PoolCores = append(e.PoolCores, pool.Cores)
	}
	for _, quota := range p.engine.Quotas {
		e.QuotaJobs = append(e.QuotaJobs, quota.Jobs)
	}
	for job, task := range dispatch.TasksByJob(p.run.Graph) {
		c := p.engine.Claims[job]
		e.Jobs = append(e.Jobs, portableJob{task, p.engine.Held[job], c.Pool, c.Quota, c.Rank, c.Patience, c.Unheld, p.engine.After.Of(job)})
	}
	return e
}
