package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/trace"
)

type loadBalanceJSON struct {
	runJSON
	*balanceJSON
	Waits    []waitJSON      `json:"waits"`
	Warnings []trace.Warning `json:"warnings"`
}

// balanceJSON is also a part of advice.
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

type unevenFunctionJSON struct {
	typeJSON
	Source   *string `json:"source"`
	Critical float64 `json:"critical_time"`
	Mean     float64 `json:"mean_time"`
	Heaviest string  `json:"heaviest"`
	Most     float64 `json:"heaviest_time"`
	balanceGainJSON
}

type lateProcessorJSON struct {
	Name    string  `json:"name"`
	Code    float64 `json:"code_time"`
	Waiting float64 `json:"waiting_caused"`
	balanceGainJSON
}

// balanceGainJSON explains a gain below zero.
type balanceGainJSON struct {
	Gain float64 `json:"gain"`
	Note string  `json:"note,omitempty"`
}

func newBalanceGainJSON(gain float64) balanceGainJSON {
	if gain < 0 {
		return balanceGainJSON{Gain: gain, Note: "This loses time: " + reasonForLoss + "."}
	}
	return balanceGainJSON{Gain: gain}
}

type serialFunctionJSON struct {
	typeJSON
	Processor string  `json:"processor"`
	Critical  float64 `json:"critical_time"`
}

func (b loadBalance) JSON() loadBalanceJSON {
	return loadBalanceJSON{
		runJSON:     b.runJSON(b.balance.Makespan),
		balanceJSON: b.balanceJSON(b.balance),
		Waits:       mapped(b.waits, b.waitJSON),
		Warnings:    text.OrEmpty(b.balance.Warnings),
	}
}

func (w wording) balanceJSON(balance *advisor.Balance) *balanceJSON {
	if balance == nil {
		return nil
	}
	return &balanceJSON{
		DataParallel:  balance.DataParallel,
		Parallel:      reportdata.ParallelEfficiency(balance),
		LoadBalance:   balance.LoadBalance,
		Serialisation: balance.Serialisation,
		Transfer:      balance.Transfer,
		Functions:     mapped(balance.Functions, w.unevenFunctionJSON),
		Processors:    mapped(balance.Processors, newLateProcessorJSON),
		Serial:        mapped(balance.Serial, w.serialFunctionJSON),
	}
}

func (w wording) unevenFunctionJSON(uneven advisor.UnevenFunction) unevenFunctionJSON {
	return unevenFunctionJSON{
		typeJSON: w.typeJSON(uneven.Function.Name),
		Source:   text.OrNull(uneven.Function.Source()),
		Critical: uneven.Critical,
		Mean:     uneven.Mean,
		Heaviest: uneven.Heaviest,
		Most:     uneven.Most,

		balanceGainJSON: newBalanceGainJSON(uneven.Gain),
	}
}

func newLateProcessorJSON(late advisor.LateProcessor) lateProcessorJSON {
	return lateProcessorJSON{Name: late.Name, Code: late.Code, Waiting: late.Waiting, balanceGainJSON: newBalanceGainJSON(late.Gain)}
}

func (w wording) serialFunctionJSON(serial advisor.UnevenFunction) serialFunctionJSON {
	return serialFunctionJSON{typeJSON: w.typeJSON(serial.Function.Name), Processor: serial.Heaviest, Critical: serial.Critical}
}

func (b loadBalance) CSV() [][]string {
	rows := [][]string{{"type", "source", "critical_time", "mean_time", "heaviest", "heaviest_time", "gain"}}
	for _, uneven := range b.balance.Functions {
		if uneven.Gain < 0 { // a row has no room for the reason
			continue
		}
		rows = append(rows, []string{
			text.CSVText(uneven.Function.Name),
			text.CSVText(uneven.Function.Source()),
			text.CSVNumber(uneven.Critical),
			text.CSVNumber(uneven.Mean),
			text.CSVText(uneven.Heaviest),
			text.CSVNumber(uneven.Most),
			text.CSVNumber(uneven.Gain),
		})
	}
	return rows
}
