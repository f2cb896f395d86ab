package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// choiceTracker finds the receives that took whichever message came first. It works only where the archive knows wildcards.
type choiceTracker struct {
	isOn bool
	// freedom is what the parameters of the call under way have said since its last receive.
	freedom otf2.Freedom
	// scanning has the sites of polls that were seen to go through several sources or requests.
	scanning map[timeline.SiteID]bool
	// leadIn is that of the call under way, or timeline.NoCall.
	leadIn uint32

	// probed is the choice that the latest probe has made for the next receive, if hasProbed is set.
	probed    timeline.Choice
	hasProbed bool
}

func newChoiceTracker(definitions *catalog.Catalog) choiceTracker {
	return choiceTracker{isOn: definitions.KnowsWildcards, scanning: map[timeline.SiteID]bool{}}
}

// takeMatching takes a parameter within an MPI call.
func (c *callTracker) takeMatching(event *otf2.Event) {
	choices := &c.choices
	if !choices.isOn || event.Parameter != otf2.Matching {
		return
	}
	freedom := otf2.Freedom(event.Serial)
	if freedom&otf2.AfterOtherPoll != 0 {
		choices.scanning[c.site] = true
	}
	choices.freedom = freedom

	class := c.function.Class
	if class != catalog.Probe && class != catalog.Iprobe {
		return
	}
	if class == catalog.Iprobe {
		c.endVainPolls(c.entry)
		c.polls.hasFound = true
	}
	if choice, isChoice := c.choiceInHand(); isChoice {
		choices.probed = choice
		choices.hasProbed = true
	}
	choices.freedom = 0
}

// choiceInHand returns how the call under way has chosen its message, if it had a choice. It leaves Call to the caller.
func (c *callTracker) choiceInHand() (choice timeline.Choice, isChoice bool) {
	freedom := c.choices.freedom
	trait := c.function.Trait
	isPoll := c.function.Class == catalog.Test || c.function.Class == catalog.Iprobe
	choice.IsWildcard = freedom&otf2.AnySource != 0
	choice.WaitsForTag = choice.IsWildcard && freedom&otf2.AnyTag == 0 && !isPoll && trait != catalog.FirstOfRequests

	isFree := choice.IsWildcard || trait == catalog.FirstOfRequests || isPoll && c.choices.scanning[c.site]
	return choice, isFree && trait != catalog.AllOfRequests
}

// receiveWithChoice takes the record that posts or completes a receive.
func (c *callTracker) receiveWithChoice(event *otf2.Event) {
	choice, isChoice := c.choiceInHand()
	c.choices.freedom = 0
	isChoice = isChoice && event.Kind != otf2.IrecvRequest && !c.choices.hasProbed
	if isChoice && choice.WaitsForTag {
		c.tasks.service.awaitTag(event.Tag)
	}
	if !c.isStep {
		c.stepFor(event.Kind != otf2.Irecv)
		if isChoice {
			c.addLeadIn()
		}
	}

	call := c.step()
	messages := &c.communication.messages
	messages.completed = timeline.NoCall
	if event.Kind == otf2.Irecv {
		c.communication.endRequest(event, call)
	} else {
		c.communication.receive(event, call)
		c.noteProbedChoice(messages.receives - 1)
	}
	if event.Kind == otf2.IrecvRequest {
		c.tasks.service.notePosting()
	}
	if messages.completed == timeline.NoCall {
		return
	}

	if _, isProbed := c.thread.Choices[messages.completed]; isChoice && !isProbed {
		choice.Call = min(call, c.choices.leadIn)
		choice.HasLeadIn = choice.Call != call
		c.thread.Choices[messages.completed] = choice
	}
	_, isChosen := c.thread.Choices[messages.completed]
	c.tasks.service.noteReceive(event, c.site, isChosen)
}

// addLeadIn makes the step that has just been added the lead-in of the call under way, which gets another.
func (c *callTracker) addLeadIn() {
	c.choices.leadIn = c.thread.Steps() - 1
	c.tasks.addStep(&c.tasks.work, c.thread.End(), c.site)
}

func (c *callTracker) noteProbedChoice(order uint32) {
	probe, isProbed := c.thread.Probes[order]
	if isProbed && c.choices.hasProbed {
		c.choices.probed.Call = probe
		c.thread.Choices[order] = c.choices.probed
	}
	c.choices.hasProbed = false
}

// endVainPolls makes a run of failed polls a step, if the thread has gone on with work of its own since.
// A message that comes meanwhile must wait for the next poll, so each piece of such work is a task.
func (c *callTracker) endVainPolls(until int64) {
	mayCompleteCollective := len(c.communication.collectives.openUnrecorded) > 0
	if !c.choices.isOn || !c.polls.isActive || mayCompleteCollective || !c.polls.hasComputed(until) {
		return
	}
	service := &c.thread.Service
	service.VainPolls = append(service.VainPolls, c.polls.endAsStep())
	c.tasks.service.end()
}
