package core

import "github.com/pathtune/pathtune/taskgraph"

// Shape is a task's time on several processors of speed 1.
type Shape struct {
	// Scaling is nil for a task that always takes Fixed.
	Scaling *taskgraph.Scaling
	// Fixed is the time that no further processor shortens. Scalable is what the time model's value is multiplied by.
	Fixed, Scalable float64
	// MinCount and MaxCount are the numbers of processors that the task can use. They are within the platform's.
	MinCount, MaxCount int
}

// Time returns the task's time on so many processors.
func (s *Shape) Time(count int) float64 {
	if s.Scaling == nil {
		return s.Fixed
	}
	// The conversion forbids fusing the product with the sum, which only some CPUs would do.
	return s.Fixed + float64(s.Scalable*s.Scaling.Time(count))
}

// IsMoldable reports whether any task can use more than one processor.
func (p *Problem) IsMoldable() bool {
	for i := range p.Shapes {
		if p.Shapes[i].MaxCount > 1 {
			return true
		}
	}
	return false
}
