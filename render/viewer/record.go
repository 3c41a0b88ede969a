package viewer

import (
	"fmt"

	"example.com/mocap/gait"
	"example.com/mocap/internal/safefile"
	"example.com/mocap/mocap"
	"example.com/mocap/skeleton"
)

// maxRecorded is how many values the recordings may hold before they are saved
// and begun again. It is about three hours of one walker.
const maxRecorded = 1 << 25

// A take is the recording of one performer.
type take struct {
	name string
	clip *skeleton.Clip
}

func (l *live) toggleRecording(a *app) {
	if wasRecording := l.recording; l.finish(a) != nil || wasRecording {
		return
	}
	if err := safefile.Check(a.freePath("recording", ".bvh")); err != nil {
		a.say("cannot record: %v", err)
		return
	}
	for i := range l.onStage() {
		l.takes = append(l.takes, take{l.name(i), &skeleton.Clip{Skeleton: l.skeleton, FrameTime: gait.FrameTime}})
	}
	l.recording = true
	l.record(a)
}

// record adds the performers' poses to the takes.
func (l *live) record(a *app) {
	if !l.recording {
		return
	}
	for i, p := range l.onStage() {
		clip := l.takes[i].clip
		// A row starts as the one before it, which keeps its angles continuous.
		frame := clip.Frames()
		if frame == 0 {
			clip.Values = make([]float64, l.skeleton.Width())
		} else {
			clip.Values = append(clip.Values, clip.Row(frame-1)...)
		}
		l.skeleton.Encode(clip.Row(frame), p.local)
	}
	if len(l.takes)*len(l.takes[0].clip.Values) > maxRecorded && l.finish(a) == nil {
		l.toggleRecording(a)
	}
}

// finish stops recording and saves the takes. Those that fail are kept, to be
// tried again.
func (l *live) finish(a *app) error {
	l.recording = false
	for ; len(l.takes) > 0; l.takes = l.takes[1:] {
		t := l.takes[0]
		what := fmt.Sprintf("%.1f s", t.clip.Seconds())
		if l.all {
			what += " of " + t.name
		}
		write := func(path string) error { return mocap.Save(path, t.clip, mocap.SaveOptions{Body: &l.body}) }
		if err := a.save("recording", ".bvh", what, write); err != nil {
			return fmt.Errorf("saving the recording: %w", err)
		}
	}
	l.takes = nil
	return nil
}
