package report

import (
	"strconv"

	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

type inspectionJSON struct {
	Format     trace.Format `json:"format"`
	Processors int          `json:"processors"`
	Events     int64        `json:"events"`
	Tasks      int          `json:"tasks"`
	Edges      int          `json:"edges"`
	OrderEdges int          `json:"order_edges"`
	Types      int          `json:"types"`
	Measured   *float64     `json:"measured"`
	runJSON
	unmodelledJSON
	Messages     trace.Messages     `json:"messages"`
	Bottlenecks  *bottlenecksJSON   `json:"workflow"`
	Queues       []queuesJSON       `json:"queues"`
	Unrecognised []unrecognisedJSON `json:"unrecognised"`
	GPU          *rundata.GPURun    `json:"gpu"`
	CPUTimes     []cpuTimeJSON      `json:"cpu_times"`
	Warnings     []trace.Warning    `json:"warnings"`
}

type cpuTimeJSON struct {
	Processor string  `json:"processor"`
	Wall      float64 `json:"wall_time"`
	CPU       float64 `json:"cpu_time"`
	Code      float64 `json:"code_time"`
	Queued    float64 `json:"queued_time"`
	Blocked   float64 `json:"blocked_time"`
}

func (in inspection) JSON() inspectionJSON {
	run := in.run
	return inspectionJSON{
		Format:         run.Format,
		Processors:     len(run.Graph.Processors()),
		Events:         run.Events,
		Tasks:          in.size.Tasks,
		Edges:          in.size.Dependencies,
		OrderEdges:     in.size.OrderEdges,
		Types:          in.size.CodeTypes,
		Measured:       text.OrNull(run.Measured),
		runJSON:        in.runJSON(in.makespan),
		unmodelledJSON: in.blindSpot.asJSON(),
		Messages:       run.Messages,
		Bottlenecks:    in.bottlenecksJSON(in.bottlenecks),
		Queues:         in.queuesJSON(),
		Unrecognised:   in.unrecognisedJSON(),
		GPU:            rundata.Of(run).GPU,
		CPUTimes:       mapped(run.CPUTimes, func(used trace.CPUTime) cpuTimeJSON { return cpuTimeJSON(used) }),
		Warnings:       text.OrEmpty(run.Warnings),
	}
}

func (in inspection) CSV() [][]string {
	all := in.JSON()
	return [][]string{
		{"format", "processors", "events", "tasks", "edges", "types", "measured", "makespan", "matched", "unmatched", "warnings"},
		{
			string(all.Format),
			strconv.Itoa(all.Processors),
			strconv.FormatInt(all.Events, 10),
			strconv.Itoa(all.Tasks),
			strconv.Itoa(all.Edges),
			strconv.Itoa(all.Types),
			text.CSVOptional(all.Measured),
			text.CSVNumber(all.Makespan),
			strconv.Itoa(all.Messages.Matched),
			strconv.Itoa(all.Messages.Unmatched),
			strconv.Itoa(len(all.Warnings)),
		},
	}
}
