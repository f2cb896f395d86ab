package queueing

// Portable is a System as JSON, for the simulator's twin in the page. Its lists by job are left out where all is zero.
type Portable struct {
	Stocks      []int            `json:"stocks"`
	Demands     []portableDemand `json:"demands"`
	Tolerance   float64          `json:"tolerance"`
	Unexplained float64          `json:"unexplained"`

	Demand       []int32   `json:"demand"`
	Rank         []int32   `json:"rank,omitempty"`
	Tie          []int32   `json:"tie,omitempty"`
	Preferred    []int32   `json:"preferred,omitempty"`
	Nest         *nest     `json:"nest,omitempty"`
	StandInUntil []int32   `json:"standInUntil,omitempty"`
	Polling      []Polling `json:"polling,omitempty"`
	LaunchDelay  []float64 `json:"launchDelay,omitempty"`
	Unheld       []float64 `json:"unheld,omitempty"`

	// The edges out of a job are those before its End, and from the End of the job before.
	End   []int     `json:"end"`
	To    []int32   `json:"to"`
	Delay []float64 `json:"delay,omitempty"`
}

type portableDemand struct {
	Queue int32 `json:"queue"`
	// Takes is booked at a job's start, and Gives at its end. Each has pairs of a stock and an amount.
	Takes [][2]int `json:"takes"`
	Gives [][2]int `json:"gives"`
	// Holds has those of both that are the same units.
	Holds [][2]int `json:"holds,omitempty"`
}

// Portable returns the system in that form.
func (s *System) Portable() *Portable {
	p := &Portable{Stocks: s.Stocks, Demands: []portableDemand{}, Tolerance: s.tolerance, Demand: s.demandOf, To: []int32{}}
	p.Unexplained = s.Unexplained
	p.Preferred = s.preferred
	p.Nest = s.nest
	p.StandInUntil = s.standInUntil
	p.Polling = s.polling
	for _, demand := range s.Demands {
		p.Demands = append(p.Demands, demand.portable())
	}

	for job := range int32(s.jobs) {
		claim := s.ClaimOf(job)
		p.Rank = append(p.Rank, claim.Rank)
		p.Tie = append(p.Tie, claim.Tie)
		p.LaunchDelay = append(p.LaunchDelay, claim.LaunchDelay)
		p.Unheld = append(p.Unheld, claim.Unheld)
		for edge := range s.edgesIn(s.outOf.Of(int(job))) {
			p.To = append(p.To, edge.To)
			p.Delay = append(p.Delay, edge.Delay)
		}
		p.End = append(p.End, len(p.To))
	}

	p.Rank = nilIfAllZero(p.Rank)
	p.Tie = nilIfAllZero(p.Tie)
	p.LaunchDelay = nilIfAllZero(p.LaunchDelay)
	p.Unheld = nilIfAllZero(p.Unheld)
	p.Delay = nilIfAllZero(p.Delay)
	return p
}

func (d Demand) portable() portableDemand {
	p := portableDemand{Queue: d.Queue, Takes: [][2]int{}, Gives: [][2]int{}}
	for _, need := range d.Needs {
		pair := [2]int{int(need.Pool), need.Amount}
		if need.Use != Gives {
			p.Takes = append(p.Takes, pair)
		}
		if need.Use != Takes {
			p.Gives = append(p.Gives, pair)
		}
		if need.Use == Holds {
			p.Holds = append(p.Holds, pair)
		}
	}
	return p
}

func nilIfAllZero[T int32 | float64](values []T) []T {
	for _, value := range values {
		if value != 0 {
			return values
		}
	}
	return nil
}
