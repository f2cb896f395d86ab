package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// hardwareIgnored goes with every prediction for other numbers of threads or workers.
const hardwareIgnored = "memory bandwidth and the number of cores are not modelled: each worker has a core, and each job keeps its time"

// leastLeftShare is the part of the work below which it is not worth saying that it stays where it is. It is a judgement.
const leastLeftShare = 0.005

func workerNoun(crew *crews.Crew) string {
	if crew.Kind == queueing.Threads {
		return "thread"
	}
	return "worker"
}

// describeResizing has a sentence for all crews that change alike. It is empty without a summary.
func describeResizing(summary *crews.Summary) string {
	if summary == nil {
		return ""
	}
	var amounts []string
	names := map[string][]string{} // by amount
	for _, change := range summary.Changes {
		amount := fmt.Sprintf("%s in place of %d", units.Count(change.Size, workerNoun(change.Crew)), len(change.Workers))
		if !slices.Contains(amounts, amount) {
			amounts = append(amounts, amount)
		}
		names[amount] = append(names[amount], printable.Short(change.Name))
	}
	return joinSentences(mapped(amounts, func(amount string) string {
		if len(names[amount]) > 1 {
			return fmt.Sprintf("Use %s for each of %s.", amount, firstFewNames(names[amount]))
		}
		return fmt.Sprintf("Use %s for %s.", amount, names[amount][0])
	})...)
}

// describeSpread says how much of the work follows the new numbers.
func describeSpread(summary *crews.Summary) string {
	var sentences []string
	if summary.DealtShare > 0 {
		sentences = append(sentences, fmt.Sprintf("Jobs from queues are %s of the work, and are dealt anew.",
			units.Percent(summary.DealtShare)))
	}
	if summary.KeepsRanges {
		sentences = append(sentences, "The runtime gives each thread a range of a loop. The recorded ranges are kept, "+
			"so the gain may be too high where long chunks lie together.")
	}
	if summary.SplitShare > leastLeftShare {
		sentences = append(sentences, fmt.Sprintf(
			"In %s of the work all threads of a team run the same code; that is taken for static loops, and split anew.",
			units.Percent(summary.SplitShare)))
	}
	if left := 1 - summary.DealtShare - summary.SplitShare; left > leastLeftShare {
		sentences = append(sentences, fmt.Sprintf("The other %s stays in its recorded pieces.", units.Percent(left)))
	}
	if summary.InTurnShare > leastLeftShare {
		sentences = append(sentences, fmt.Sprintf(
			"Threads of a team do %s of the work each on their own, and fewer are taken to do all of that, in turn.",
			units.Percent(summary.InTurnShare)))
	}
	if len(summary.Unchanged) > 0 {
		describe := func(crew *crews.Crew) string {
			return fmt.Sprintf("%s (%s)", printable.Short(crew.Name), units.Count(len(crew.Workers), workerNoun(crew)))
		}
		sentences = append(sentences, fmt.Sprintf("Left at the recorded size: %s.", firstFew(summary.Unchanged, describe)))
	}
	return joinSentences(sentences...)
}

func moreWorkersRemedy(more *replay.MoreWorkers) string {
	change := more.Changes[0]
	noun := units.Plural(workerNoun(change.Crew))
	return fmt.Sprintf("Use %d %s in place of %d, if there are cores for them; memory bandwidth is not modelled. "+
		"whatif --%s N tries other numbers.", change.Size, noun, len(change.Workers), noun)
}

type resizedJSON struct {
	Crews      []crewJSON `json:"crews"`
	DealtShare float64    `json:"dealt_share"`
	SplitShare float64    `json:"split_share"`
}

type crewJSON struct {
	Name   string            `json:"name"`
	Kind   queueing.PoolKind `json:"kind"`
	Before int               `json:"before"`
	After  int               `json:"after"`
}

func newResizedJSON(summary *crews.Summary) *resizedJSON {
	if summary == nil {
		return nil
	}
	out := &resizedJSON{DealtShare: summary.DealtShare, SplitShare: summary.SplitShare}
	for _, change := range summary.Changes {
		out.Crews = append(out.Crews, crewJSON{Name: change.Name, Kind: change.Kind, Before: len(change.Workers), After: change.Size})
	}
	for _, crew := range summary.Unchanged {
		out.Crews = append(out.Crews, crewJSON{Name: crew.Name, Kind: crew.Kind, Before: len(crew.Workers), After: len(crew.Workers)})
	}
	return out
}
