package gait

import (
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// each calls do for 0 to n−1 on all cores, and joins their errors in order.
func each(n int, do func(i int) error) error {
	errs := make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			errs[i] = do(i)
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}
