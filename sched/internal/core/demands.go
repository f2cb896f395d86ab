package core

// Demands is what tasks need beyond one processor and their inputs. All slices but Stocks are by task.
type Demands struct {
	// Width is how many processors a task holds. It is within those of its Host.
	Width []int
	Host  []Host
	// Holds has no amount above its stock.
	Holds [][]Hold
	// Stocks is the size of each resource.
	Stocks []int
	// LaunchDelay must pass after a task's last input has arrived. The task holds nothing meanwhile.
	LaunchDelay []float64
}

// Host is the processors that a task may use: from First up to, and without, End.
type Host struct{ First, End int }

// Hold is an amount of a resource that a task has from its start to its finish.
type Hold struct{ Resource, Amount int }

// NeedsBuilder reports whether any task holds a resource, has a launch delay, or is bound to a host.
// Only algorithms that use a [Builder] respect those.
func (p *Problem) NeedsBuilder() bool {
	if p.Demands == nil {
		return false
	}
	for task, host := range p.Demands.Host {
		if len(p.Demands.Holds[task]) > 0 || p.Demands.LaunchDelay[task] > 0 || host != (Host{End: p.Processors()}) {
			return true
		}
	}
	return false
}

func (p *Problem) launchDelay(task int) float64 {
	if p.Demands == nil {
		return 0
	}
	return p.Demands.LaunchDelay[task]
}

// WithWidthsOf returns the problem in which each task keeps as many processors as it has in a schedule.
// The problem must have Demands, and the schedule Processors.
func (p *Problem) WithWidthsOf(schedule Result) *Problem {
	rigid := *p
	rigid.Work = make([]float64, p.Tasks())
	rigid.Demands = new(*p.Demands)
	rigid.Demands.Width = make([]int, p.Tasks())
	for task, processors := range schedule.Processors {
		rigid.Demands.Width[task] = len(processors)
		rigid.Work[task] = p.Shapes[task].Time(len(processors))
	}
	return &rigid
}
