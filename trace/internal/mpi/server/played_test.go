package server_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// style is how the server takes a request.
type style string

const (
	receiving   style = "MPI_Recv"
	probing     style = "MPI_Probe"
	polling     style = "MPI_Iprobe"
	reposting   style = "MPI_Wait"
	waitingAny  style = "MPI_Waitany"
	waitingSome style = "MPI_Waitsome"
)

// step is a client's work, and then the server's for the request that follows it.
type step struct {
	work, service float64
}

// program is a server, rank 0, with its clients. Client 1 runs "first" and the others "other". All end in a barrier.
type program struct {
	style            style
	clients          [][]step
	replies, isLarge bool
	// pieces is how many of its own the server has, which only one that polls may.
	pieces int
}

// player runs a program step by step, with no graph, so its end is an independent answer.
type player struct {
	program
	off     mpitest.Times
	scripts []string
	now     float64
	// These are by rank. sentAt has the messages that the server has not taken yet.
	sentAt       [][]float64
	clock        []float64
	sent, served []int
	batch        []int // the clients whose messages an MPI_Waitsome has completed
}

func (p program) play(off mpitest.Times) (scripts []string, end float64) {
	ranks := len(p.clients) + 1
	run := player{program: p, off: off, scripts: make([]string, ranks), sentAt: make([][]float64, ranks)}
	run.clock = make([]float64, ranks)
	run.sent = make([]int, ranks)
	run.served = make([]int, ranks)
	for client := 1; client < ranks; client++ {
		run.post(client)
		run.goOn(client)
	}

	for client := run.firstComer(); client != 0 || run.pieces > 0; client = run.firstComer() {
		if run.pieces > 0 && (client == 0 || run.sentAt[client][0] > run.now) {
			run.say(0, "MPI_Iprobe 0")
			run.now += run.spend(0, "own", 0.7)
			run.pieces--
		} else {
			run.serve(client)
		}
	}
	if p.pieces > 0 {
		run.say(0, "MPI_Iprobe 0")
	}
	run.clock[0] = run.now + run.spend(0, "finish", 3)

	end = slices.Max(run.clock)
	for rank, clock := range run.clock {
		run.say(rank, "MPI_Barrier %v coll", end-clock)
	}
	return run.scripts, end
}

func (p *player) say(rank int, format string, values ...any) {
	p.scripts[rank] += fmt.Sprintf(format, values...) + ";"
}

func (p *player) spend(rank int, function string, length float64) float64 {
	length *= 1 - p.off[function]
	p.say(rank, "%s %v", function, length)
	return length
}

// firstComer returns 0 if no message is to come.
func (p *player) firstComer() (first int) {
	for client, times := range p.sentAt {
		if len(times) > 0 && (first == 0 || times[0] < p.sentAt[first][0]) {
			first = client
		}
	}
	return first
}

// goOn lets a client work until it must wait for the server.
func (p *player) goOn(client int) {
	for steps := p.clients[client-1]; p.sent[client] < len(steps); {
		p.clock[client] += p.spend(client, []string{"first", "other"}[min(client-1, 1)], steps[p.sent[client]].work)
		p.sentAt[client] = append(p.sentAt[client], p.clock[client])
		p.sent[client]++
		if p.replies || p.isLarge {
			return
		}
		p.say(client, "MPI_Send 0 send,p0")
	}
}

func (p *player) post(client int) {
	isByName := p.style == waitingAny || p.style == waitingSome
	isFirst := client == 1 && p.served[client] == 0
	if isByName && p.served[client] < len(p.clients[client-1]) || p.style == reposting && isFirst {
		p.say(0, "MPI_Irecv 0 post,r%d", client)
	}
}

func (p *player) take(client int, wait float64) {
	switch p.style {
	case receiving:
		p.say(0, "MPI_Recv %v any recv,p%d", wait, client)
	case probing:
		p.say(0, "MPI_Probe %v any; MPI_Recv 0 recv,p%d", wait, client)
	case polling:
		p.say(0, "MPI_Iprobe %v; MPI_Iprobe 0 any; MPI_Recv 0 recv,p%d", wait, client)
	case reposting:
		p.say(0, "MPI_Wait %v any irecv,r1,p%d; MPI_Irecv 0 post,r1", wait, client)
	case waitingAny:
		p.say(0, "MPI_Waitany %v irecv,r%d,p%[2]d", wait, client)
	case waitingSome:
		p.takeSome(client, wait)
	}
}

func (p *player) takeSome(client int, wait float64) {
	if !slices.Contains(p.batch, client) {
		records := ""
		for other, times := range p.sentAt {
			if other == client || len(times) > 0 && times[0] <= p.now {
				p.batch = append(p.batch, other)
				records += fmt.Sprintf(" irecv,r%d,p%[1]d", other)
			}
		}
		p.say(0, "MPI_Waitsome %v %s", wait, records)
	}
	p.batch = slices.DeleteFunc(p.batch, func(other int) bool { return other == client })
}

func (p *player) serve(client int) {
	wait := max(0, p.sentAt[client][0]-p.now)
	p.now += wait
	p.take(client, wait)
	p.sentAt[client] = p.sentAt[client][1:]
	switch {
	case p.isLarge:
		p.say(client, "MPI_Send %v send,p0,b100000", p.now-p.clock[client])
		p.clock[client] = p.now
	case p.replies:
		p.say(client, "MPI_Send 0 send,p0")
	}

	p.now += p.spend(0, "serve", p.clients[client-1][p.served[client]].service)
	p.served[client]++
	if p.replies {
		p.say(0, "MPI_Send 0 send,p%d", client)
		p.say(client, "MPI_Recv %v recv,p0", p.now-p.clock[client])
		p.clock[client] = p.now
	}
	p.post(client)
	if p.replies || p.isLarge {
		p.goOn(client)
	}
}

// drawProgram gives each step a few ticks of its own, since either of two requests at one time may be first.
func drawProgram(t *rapid.T) program {
	p := program{style: rapid.SampledFrom([]style{receiving, probing, polling, reposting, waitingAny, waitingSome}).Draw(t, "style")}
	p.replies = p.style == waitingAny || p.style == waitingSome || rapid.Bool().Draw(t, "replies")
	p.isLarge = p.style != waitingSome && rapid.Bool().Draw(t, "large")
	if p.style == polling {
		p.pieces = rapid.SampledFrom([]int{0, 4, 90}).Draw(t, "pieces")
	}

	count := 0
	for client := range rapid.IntRange(2, 5).Draw(t, "clients") {
		var steps []step
		for _, size := range rapid.SliceOfN(rapid.IntRange(0, 100), 6, 6).Draw(t, "sizes") {
			count++
			work := 1 + float64(size)/50 + float64(count*count)*22e-6
			if client == 0 {
				work += 7
			}
			steps = append(steps, step{work: work, service: 0.2 + float64(size%7)/10 + float64(count)*74e-6})
		}
		p.clients = append(p.clients, steps)
	}
	return p
}

func TestServersAgainstASecondRun(t *testing.T) {
	const rounding = 1e-3
	testenv.Check(t, 16, func(draw *rapid.T) {
		p := drawProgram(draw)
		scripts, _ := p.play(nil)
		run := mpitest.Read(t, mpitest.Recording(t, scripts...), trace.Options{})
		if run.Farms != nil {
			draw.Fatalf("the farms are %v", run.Farms)
		}
		var exported bytes.Buffer
		mpitest.Must(t, run.WriteJSON(&exported))
		again := mpitest.Read(t, testenv.Save(t, "g.json", exported.String()), trace.Options{})

		best := math.Inf(1)
		for _, name := range []string{"first", "other", "serve", "finish"} {
			_, want := p.play(mpitest.Times{name: 0.75})
			best = min(best, want)
			for _, run := range []*trace.Run{run, again} {
				got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: 0.75}}})
				mpitest.Must(t, err)
				if math.Abs(got.Predicted-want) > rounding {
					draw.Fatalf("%s: got %v, want %v, for %q", name, got.Predicted, want, scripts)
				}
			}
		}
		plan, err := advisor.Advise(t.Context(), run, advisor.Options{Top: 1, MaxImprovement: 0.75})
		mpitest.Must(t, err)
		if *plan.Bound > best+rounding {
			draw.Fatalf("the bound is %v, and the best %v", *plan.Bound, best)
		}
	})
}
