package kernel

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

func useThreads(t *testing.T, n int) {
	t.Helper()
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestParallelMakesEachCallOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 5} {
		useThreads(t, threads)
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				for round := range 400 {
					calls := make([]int, 2*(round%9))
					Parallel(len(calls)/2, func(i int) { Parallel(2, func(j int) { calls[2*i+j]++ }) })
					if slices.ContainsFunc(calls, func(n int) bool { return n != 1 }) {
						t.Errorf("%d threads made the calls %v times", threads, calls)
					}
				}
			})
		}
		callers.Wait()
	}
}

func TestSleepingThreadsWake(t *testing.T) {
	useThreads(t, 2)
	for range 10 {
		time.Sleep(3 * patience)
		started, finished := make(chan struct{}), false
		Parallel(2, func(i int) {
			if i == 0 {
				<-started // only a worker can make the other call
				return
			}
			close(started)
			time.Sleep(3 * patience)
			finished = true
		})
		if !finished {
			t.Fatal("returned before the worker")
		}
	}
}

func TestParallelSurvivesItsCallersPanic(t *testing.T) {
	useThreads(t, 2)
	defer func() {
		if recover() == nil || !crew.busy.TryLock() {
			t.Fatal("the panic was lost, or the workers were")
		}
		crew.busy.Unlock()
	}()
	Parallel(50, func(i int) {
		if i == 0 {
			panic("a bug")
		}
	})
}
