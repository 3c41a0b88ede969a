package gait

// An excerpt is some of a run's frames.
type excerpt struct {
	*run
	from, to int
}

// excerpts samples runs for measuring, in short pieces.
func excerpts(runs []*run, budget int) []excerpt { return sampled(runs, budget, 5*FrameRate) }

// thinned samples runs for learning, as views of long pieces.
func thinned(runs []*run, budget int) (views []*run) {
	for _, e := range sampled(runs, budget, 30*FrameRate) {
		view := *e.run
		if view.rows, view.guide = e.rows.Slice(e.from, e.to), e.guide[e.from:e.to]; e.phase != nil {
			view.phase = e.phase[e.from:e.to]
		}
		views = append(views, &view)
	}
	return views
}

// sampled returns the runs whole, or evenly spaced pieces of about length frames
// that come to about budget.
func sampled(runs []*run, budget, length int) []excerpt {
	var whole, pieces []excerpt
	for _, r := range runs {
		whole = append(whole, excerpt{r, 0, r.rows.Rows})
		for n, i := max(1, r.rows.Rows/length), 0; i < n; i++ {
			pieces = append(pieces, excerpt{r, i * r.rows.Rows / n, (i + 1) * r.rows.Rows / n})
		}
	}
	total := frameCount(runs)
	if total <= budget {
		return whole
	}
	return evenly(pieces, max(1, len(pieces)*budget/total))
}

// evenly returns at most n of items, evenly spaced.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	some := make([]T, n)
	for i := range some {
		some[i] = items[(2*i+1)*len(items)/(2*n)]
	}
	return some
}
