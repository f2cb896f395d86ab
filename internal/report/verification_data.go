package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/trace"
)

type verificationJSON struct {
	Before        float64         `json:"measured_before"`
	After         float64         `json:"measured_after"`
	Makespan      float64         `json:"makespan"`
	Predicted     float64         `json:"predicted"`
	Unit          *string         `json:"unit"`
	Model         advisor.Model   `json:"model"`
	PredictedGain float64         `json:"predicted_gain"`
	MeasuredGain  float64         `json:"measured_gain"`
	AssuredGain   float64         `json:"assured_gain"`
	LengthsBefore []float64       `json:"lengths_before"`
	LengthsAfter  []float64       `json:"lengths_after"`
	Interval      *intervalJSON   `json:"interval"`
	Load          *loadJSON       `json:"load"`
	Improvements  []changeJSON    `json:"improvements"`
	Added         []addedJSON     `json:"new_types"`
	OtherSaving   float64         `json:"other_saving"`
	FixedGrowth   float64         `json:"fixed_growth"`
	ByProcessor   *float64        `json:"predicted_by_processor"`
	Next          nextJSON        `json:"next"`
	Warnings      []trace.Warning `json:"warnings"`
}

type intervalJSON struct {
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
	IsWithinNoise bool    `json:"within_noise"`
}

type loadJSON struct {
	QueuedBefore          float64 `json:"queued_before"`
	QueuedAfter           float64 `json:"queued_after"`
	Processor             string  `json:"processor"`
	ProcessorQueuedBefore float64 `json:"processor_queued_before"`
	ProcessorQueuedAfter  float64 `json:"processor_queued_after"`
	Gain                  float64 `json:"gain"`
	Doubt                 float64 `json:"doubt"`
}

type changeJSON struct {
	typeJSON
	Improvement  float64  `json:"improvement"`
	Source       *string  `json:"source"`
	TotalTime    float64  `json:"total_time"`
	GainAlone    *float64 `json:"gain_alone"`
	Margin       *float64 `json:"margin"`
	ComparedTime float64  `json:"compared_time"`
}

type addedJSON struct {
	typeJSON
	TotalTime float64 `json:"total_time"`
}

type nextJSON struct {
	Predicted       float64         `json:"predicted"`
	Gain            float64         `json:"gain"`
	Recommendations []candidateJSON `json:"recommendations"`
}

func (v verification) JSON() verificationJSON {
	result := v.result
	return verificationJSON{
		Before:        result.MeasuredBefore,
		After:         result.MeasuredAfter,
		Makespan:      result.Makespan,
		Predicted:     result.Predicted,
		Unit:          text.OrNull(v.run.Unit),
		Model:         result.Model,
		PredictedGain: result.PredictedGain(),
		MeasuredGain:  result.MeasuredGain(),
		AssuredGain:   result.AssuredGain,
		LengthsBefore: result.LengthsBefore,
		LengthsAfter:  result.LengthsAfter,
		Interval:      (*intervalJSON)(reportdata.IntervalOf(result)),
		Load:          (*loadJSON)(result.Load),
		Improvements:  mapped(result.Changes, v.changeJSON),
		Added:         mapped(result.Added, v.addedJSON),
		OtherSaving:   result.OtherSaving,
		FixedGrowth:   result.FixedGrowth,
		ByProcessor:   result.ByProcessor,
		Next: nextJSON{
			Predicted:       result.Next.Predicted,
			Gain:            result.Next.Gain(),
			Recommendations: v.candidatesJSON(result.Next.Recommendations, result.Next.Makespan),
		},
		Warnings: text.OrEmpty(result.Warnings),
	}
}

func (v verification) changeJSON(change advisor.Change) changeJSON {
	return changeJSON{
		typeJSON:     v.typeJSON(change.Type),
		Improvement:  change.Improvement,
		Source:       text.OrNull(change.Function.Source()),
		TotalTime:    change.Total,
		GainAlone:    change.GainAlone,
		Margin:       change.Margin,
		ComparedTime: change.ComparedTotal,
	}
}

func (v verification) addedJSON(added advisor.Usage) addedJSON {
	return addedJSON{typeJSON: v.typeJSON(added.Type), TotalTime: added.Total}
}

func (v verification) CSV() [][]string {
	rows := [][]string{{"type", "improvement", "source", "total_time", "gain_alone", "predicted_gain", "measured_gain"}}
	for _, change := range v.result.Changes {
		rows = append(rows, []string{
			text.CSVText(change.Type),
			text.CSVNumber(change.Improvement),
			text.CSVText(change.Function.Source()),
			text.CSVNumber(change.Total),
			text.CSVOptional(change.GainAlone),
			text.CSVNumber(v.result.PredictedGain()),
			text.CSVNumber(v.result.MeasuredGain()),
		})
	}
	return rows
}
