package document

import "iter"

// Timeline is Gantt charts on one scale of time.
type Timeline struct {
	Unit   string
	Panels []Panel
	// Keys has one for each colour that the panels may have. The legend shows those that they do have.
	Keys []Key
	// Gap is the word for the time between spans, such as "Idle".
	Gap string
	// NamesTasks labels the spans by task, and not by type.
	NamesTasks bool
	// WaitsInCalls is set for a program. Elsewhere a lane is idle until its next task can start.
	WaitsInCalls bool
	// Note is a remark to follow the timeline. NoteOnSpans, if set, takes its place where the spans are few enough to draw singly.
	Note        string
	NoteOnSpans string
}

// Panel is the Gantt chart of one course of a run.
type Panel struct {
	Title    string
	Makespan float64
	Lanes    []string
	// Spans is an iterator, since a large run has more of them than are worth holding. It is gone through more than once.
	Spans iter.Seq[Span]
	// Type and Task say what the numbers in a span stand for.
	Type func(number int) Key
	Task func(number int) string
	// Waits explains the gaps between the spans, and Function the numbers in a wait. Both are nil in a summary.
	Waits    iter.Seq[Wait]
	Function func(number int) string
	// IsSummary is set for a few lanes that stay large, however many the other panels have.
	IsSummary bool
}

// Span is some time on a lane. Type and Task are any numbers that its Panel can name.
type Span struct {
	Lane       int
	Type       int
	Task       int
	Start      float64
	Duration   float64
	IsCritical bool
}

// None stands for no lane, and for no function.
const None = -1

// Wait is a gap on a lane.
type Wait struct {
	Lane     int
	Start    float64
	Duration float64
	Reason
	// Sender is the lane whose task ends the wait, or None. That task ends at SentAt.
	Sender int
	SentAt float64
}

// Reason says that the function Waiter waits for the function Cause on the lane Origin. Any of them may be None.
type Reason struct {
	Waiter, Cause, Origin int
}

// Timelines are several of which the reader sees one at a time.
type Timelines struct {
	// Label says what is chosen, and Names has the word for each of All.
	Label string
	Names []string
	All   []Timeline
	// First is the index of the one that the page opens with.
	First int
}

// CriticalPaths returns a summary with a lane for each of the panels, which holds that panel's critical spans.
func CriticalPaths(panels ...Panel) Panel {
	// Each panel numbers its types and tasks in its own way, so the summary's numbers say whose they are:
	// with two panels, 0, 2, 4 are the first one's 0, 1, 2, and 1, 3, 5 the second one's.
	inSummary := func(panel, number int) int { return number*len(panels) + panel }
	inPanel := func(number int) (Panel, int) { return panels[number%len(panels)], number / len(panels) }

	summary := Panel{Title: "What the critical path runs", IsSummary: true}
	for _, panel := range panels {
		summary.Lanes = append(summary.Lanes, panel.Title)
	}
	summary.Type = func(number int) Key {
		panel, own := inPanel(number)
		return panel.Type(own)
	}
	summary.Task = func(number int) string {
		panel, own := inPanel(number)
		return panel.Task(own)
	}
	summary.Spans = func(yield func(Span) bool) {
		for i, panel := range panels {
			for span := range panel.Spans {
				if !span.IsCritical {
					continue
				}
				span.Lane = i
				span.Type = inSummary(i, span.Type)
				span.Task = inSummary(i, span.Task)
				span.IsCritical = false // all of the lane is, so marking it would say nothing
				if !yield(span) {
					return
				}
			}
		}
	}
	return summary
}
