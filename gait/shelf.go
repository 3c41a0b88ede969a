package gait

import (
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// heldValues is how many channel values a shelf keeps in memory.
const heldValues = 8 << 20

// A shelf supplies the clips of takes, as often as asked. It holds on to those
// that it reads first, and reads the rest again each time.
type shelf struct {
	takes  []mocap.Take
	load   mocap.LoadOptions
	held   []*skeleton.Clip
	values atomic.Int64
}

// useClip may be called from several goroutines at once.
type useClip func(i int, clip *skeleton.Clip) error

// all calls use for every take, and joins the errors. Only the first call warns.
func (s *shelf) all(use useClip) error {
	err := s.some(s.places(), true, use)
	s.load.Warn, s.load.Solved = nil, nil
	return err
}

func (s *shelf) places() []int {
	places := make([]int, len(s.takes))
	for i := range places {
		places[i] = i
	}
	return places
}

// some is all for the takes at some places. Unless it is to keep them, it does not warn.
func (s *shelf) some(places []int, keep bool, use useClip) error {
	var held, unread []int
	var takes []mocap.Take
	for _, i := range places {
		if s.held[i] != nil {
			held = append(held, i)
		} else {
			unread, takes = append(unread, i), append(takes, s.takes[i])
		}
	}
	load := s.load
	if !keep {
		load.Warn, load.Solved = nil, nil
	}
	return errors.Join(
		each(len(held), func(k int) error {
			if err := use(held[k], s.held[held[k]]); err != nil {
				return fmt.Errorf("%v: %w", s.takes[held[k]], err)
			}
			return nil
		}),
		mocap.LoadTakes(takes, load, func(k int, clip *skeleton.Clip) error {
			if keep && s.values.Add(int64(cap(clip.Values))) <= heldValues {
				s.held[unread[k]] = clip
			}
			return use(unread[k], clip)
		}))
}
