package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is the longest that a thread with nothing to do stays awake: enough
// to span the gaps within a training update. Each wait in vain halves it, up to
// maxLetdowns times, so that little is wasted when cores are shared.
const (
	patience    = 320 * time.Microsecond
	maxLetdowns = 4
)

// Threads returns how many calls [Parallel] can run at once.
func Threads() int { return runtime.GOMAXPROCS(0) }

// Parallel calls do(0) to do(n-1), on up to [Threads] goroutines, and returns
// when all have. The calls must not wait for each other: the caller makes any
// that no worker is free to take, and all of them while another Parallel is
// running. It allocates nothing if do is a func value that the caller keeps.
func Parallel(n int, do func(i int)) {
	if n > 1 {
		if helpers := min(n, Threads()) - 1; helpers > 0 && crew.busy.TryLock() {
			crew.run(n, helpers, do)
			return
		}
	}
	for i := range n {
		do(i)
	}
}

var crew = pool{caller: sleeper{bell: make(chan struct{}, 1)}}

// pool runs one job at a time. A thread reads the job only after claiming one
// of its calls, so the job cannot change under it.
type pool struct {
	busy    sync.Mutex
	workers []*sleeper
	caller  sleeper

	n  int
	do func(int)

	unclaimed, unfinished atomic.Int64
}

func (p *pool) run(n, helpers int, do func(int)) {
	defer p.finish()
	for len(p.workers) < helpers {
		w := &sleeper{bell: make(chan struct{}, 1)}
		p.workers = append(p.workers, w)
		go p.serve(w)
	}
	p.n, p.do = n, do
	p.unfinished.Store(int64(n))
	left := int64(n - 1)
	p.unclaimed.Store(left)
	for _, w := range p.workers[:helpers] {
		w.wake()
	}
	p.call(0) // always the caller's, so that its data stays in one core's cache
	p.drain()
}

// finish waits for the calls under way. After a panic it drops the rest.
func (p *pool) finish() {
	if dropped := p.unclaimed.Swap(0); dropped > 0 {
		p.unfinished.Add(-dropped)
	}
	p.caller.await(func() bool { return p.unfinished.Load() == 0 })
	p.do = nil
	p.busy.Unlock()
}

func (p *pool) serve(w *sleeper) {
	for {
		w.await(func() bool { return p.unclaimed.Load() > 0 })
		p.drain()
	}
}

func (p *pool) drain() {
	for {
		left := p.unclaimed.Add(-1)
		if left < 0 {
			return
		}
		p.call(p.n - 1 - int(left))
	}
}

func (p *pool) call(i int) {
	defer func() {
		if p.unfinished.Add(-1) == 0 {
			p.caller.wake()
		}
	}()
	p.do(i)
}

// sleeper is a thread that waits by spinning and then by sleeping.
type sleeper struct {
	asleep   atomic.Bool
	bell     chan struct{}
	letdowns int // waits in vain since one paid off
}

func (s *sleeper) await(ready func() bool) {
	for !ready() && !s.spin(ready) {
		s.asleep.Store(true)
		if ready() && s.asleep.CompareAndSwap(true, false) {
			return
		}
		<-s.bell
	}
}

func (s *sleeper) wake() {
	if s.asleep.Load() && s.asleep.CompareAndSwap(true, false) {
		s.bell <- struct{}{}
	}
}

func (s *sleeper) spin(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience>>s.letdowns {
			s.letdowns = min(s.letdowns+1, maxLetdowns)
			return false
		}
	}
	s.letdowns = 0
	return true
}
