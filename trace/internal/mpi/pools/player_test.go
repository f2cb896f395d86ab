package pools_test

import (
	"cmp"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// player runs a threaded program on a clock of its own, and writes the script that a recorder would. Running the program
// again with a function left out gives what a prediction must come to.
type player struct {
	skipped string // the function that takes no time
	threads []*thread
	objects int
	places  map[[8]uintptr]int
	// merged is how many more each lock call is said to stand for.
	merged int
}

type thread struct {
	*player
	now       int // in ticks
	isBlocked bool
	hasEnded  bool
	number    int
	script    []string
	joiner    *thread
	resume    func() (struct{}, bool)
	pause     func(struct{}) bool
}

// play returns the script and the seconds of a program.
func play(program func(*thread), skipped string) (script string, seconds float64) {
	p := &player{skipped: skipped, places: map[[8]uintptr]int{}}
	first := p.newThread(0, program)
	for !first.hasEnded {
		runnable := slices.DeleteFunc(slices.Clone(p.threads), func(t *thread) bool { return t.isBlocked || t.hasEnded })
		next := slices.MinFunc(runnable, func(a, b *thread) int { return cmp.Compare(a.now, b.now) })
		_, goesOn := next.resume()
		next.hasEnded = !goesOn
	}
	var scripts []string
	for _, t := range p.threads {
		scripts = append(scripts, strings.Join(t.script, ";"))
	}
	return strings.Join(scripts, "|"), float64(first.now) / mpitest.Second
}

func (p *player) newThread(now int, body func(*thread)) *thread {
	t := &thread{player: p, now: now, number: len(p.threads)}
	p.threads = append(p.threads, t)
	t.resume, _ = iter.Pull(func(pause func(struct{}) bool) {
		t.pause = pause
		body(t)
	})
	return t
}

func (t *thread) write(format string, values ...any) {
	t.script = append(t.script, fmt.Sprintf("@%f;", float64(t.now)/mpitest.Second)+fmt.Sprintf(format, values...))
}

// spend lets all threads run that are behind this one.
func (t *thread) spend(ticks int) {
	t.now += ticks
	t.pause(struct{}{})
}

func (t *thread) block() {
	t.isBlocked = true
	t.spend(0)
}

func (t *thread) wake(other *thread) {
	other.isBlocked = false
	other.now = t.now + 1
}

func (t *thread) within(function string, body func()) {
	t.write("+%s", function)
	body()
	t.write("-%s", function)
}

func (t *thread) work(function string, seconds float64) {
	t.within(function, func() {
		if function != t.skipped {
			t.spend(int(seconds * mpitest.Second))
		}
	})
}

// call takes a tick, so that no two calls tie.
func (t *thread) call(function string, body func(place string)) {
	var callers [8]uintptr
	runtime.Callers(2, callers[:])
	t.places[callers] = cmp.Or(t.places[callers], len(t.places)+1)
	t.spend(1)
	t.within(function, func() { body(fmt.Sprintf("place,s%d", t.places[callers])) })
}

// start returns a function that joins the threads.
func (t *thread) start(count int, body func(t *thread, index int)) (join func()) {
	var started []*thread
	for index := range count {
		started = append(started, t.newThread(t.now+1, func(t *thread) {
			t.write(". 0 begin,s%d", t.number)
			t.within("thread", func() { body(t, index) })
			t.write(". 0 end,s%d", t.number)
			if t.joiner != nil {
				t.wake(t.joiner)
			}
		}))
		t.write(". 0 create,s%d", started[index].number)
	}
	return func() {
		for _, other := range started {
			t.join(other)
		}
	}
}

func (t *thread) join(other *thread) {
	t.call("pthread_join", func(string) {
		if !other.hasEnded {
			other.joiner = t
			t.block()
		}
		t.write(". 0 joined,s%d", other.number)
	})
}

// object is a mutex, a condition, a semaphore or a future.
type object struct {
	id, turn int
	value    int // of a semaphore or a future; 1 for a mutex that is held
	lowered  int // how often, less its first value
	waiting  []*thread
}

func (t *thread) newObject(value int) *object {
	t.objects++
	return &object{id: t.objects, value: value, lowered: -value}
}

func (t *thread) waitAt(o *object) {
	o.waiting = append(o.waiting, t)
	t.block()
}

func (t *thread) wakeAt(o *object, most int) {
	count := min(most, len(o.waiting))
	for _, other := range o.waiting[:count] {
		t.wake(other)
	}
	o.waiting = o.waiting[count:]
}

func (t *thread) acquire(mutex *object, place string) {
	for mutex.value > 0 {
		t.waitAt(mutex)
	}
	mutex.value = 1
	mutex.turn++
	t.write(". 0 %s lock,l%d,s%d", place, mutex.id, mutex.turn)
}

func (t *thread) release(mutex *object, place string) {
	t.write(". 0 %s unlock,l%d,s%d", place, mutex.id, mutex.turn)
	mutex.value = 0
	t.wakeAt(mutex, 1)
}

func (t *thread) lock(mutex *object) {
	t.call("mutex_lock", func(place string) { t.acquire(mutex, fmt.Sprintf("merged,s%d %s", t.merged, place)) })
}
func (t *thread) unlock(mutex *object) {
	t.call("mutex_unlock", func(place string) { t.release(mutex, place) })
}

func (t *thread) locked(mutex *object, body func()) {
	t.lock(mutex)
	body()
	t.unlock(mutex)
}

func (t *thread) waitUntil(condition, mutex *object, isMet func() bool) {
	for !isMet() {
		t.wait(condition, mutex)
	}
}

func (t *thread) wait(condition, mutex *object) {
	t.call("pthread_cond_wait", func(place string) {
		t.release(mutex, place)
		t.waitAt(condition)
		t.acquire(mutex, place)
		t.write(". 0 lock,l%d,s%d", condition.id, condition.turn+1)
	})
}

func (t *thread) signal(condition *object)    { t.raise("signal", condition, 1) }
func (t *thread) broadcast(condition *object) { t.raise("broadcast", condition, len(t.threads)) }
func (t *thread) post(semaphore *object)      { t.raise("raise", semaphore, 1) }

func (t *thread) raise(function string, o *object, most int) {
	t.call(function, func(place string) {
		o.turn++
		o.value++
		t.write(". 0 %s unlock,l%d,s%d", place, o.id, o.turn)
		t.wakeAt(o, most)
	})
}

func (t *thread) lower(semaphore *object) {
	t.call("lower", func(place string) {
		for semaphore.value == 0 {
			t.waitAt(semaphore)
		}
		semaphore.value--
		semaphore.lowered++
		t.write(". 0 %s lock,l%d,s%d", place, semaphore.id, max(semaphore.lowered+1, 0))
	})
}

// set and get make no call unless the future is waited for.
func (t *thread) set(future *object) {
	if future.waiting != nil {
		t.raise("futex_wake_all", future, 1)
	}
	future.value = 1
}

func (t *thread) get(future *object) {
	if future.value == 0 {
		t.call("futex_wait", func(string) {
			t.waitAt(future)
			t.write(". 0 lock,l%d,s2", future.id)
		})
	}
}
