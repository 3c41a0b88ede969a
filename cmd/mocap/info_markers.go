package main

import (
	"fmt"

	"example.com/mocap/mocap"
	"example.com/mocap/mocap/marker"
)

type markerInfo struct {
	Labels []string `json:"labels"`
	Frames int      `json:"frames"`
	FPS    float64  `json:"fps"`
	Fit    *fitInfo `json:"fit"` // null if no skeleton fits
}

type fitInfo struct {
	Error    float64  `json:"rms_error"` // metres
	Used     int      `json:"used"`
	Unplaced []string `json:"unplaced"`
	Start    int      `json:"start"` // the file's frame that is the clip's first
	Up       string   `json:"up"`    // the file's
	Scale    float64  `json:"scale"` // metres in one of the file's units
}

func describeMarkers(set *marker.Set, report *marker.Report) *markerInfo {
	m := &markerInfo{Labels: set.Labels, Frames: set.Frames(), FPS: mocap.Rate(set.FrameTime)}
	if report != nil {
		unplaced := append([]string{}, report.Unplaced...)
		m.Fit = &fitInfo{report.RMS, len(report.Markers), unplaced, report.Start, nearestAxis(report.Up), report.Metres}
	}
	return m
}

func (m *markerInfo) fields() []field {
	if m == nil {
		return nil
	}
	points := field{"markers", fmt.Sprintf("%d in %d frames at %.5g fps", len(m.Labels), m.Frames, m.FPS)}
	if m.Fit == nil {
		return []field{points, {"labels", someOf(m.Labels, 100)}, {"solved", "no"}}
	}
	points.value += fmt.Sprintf(", %s up, %s a unit", m.Fit.Up, unitLength(m.Fit.Scale))
	return []field{points, {"solved", fmt.Sprintf("from %d markers, to %.1f cm RMS, as this clip:", m.Fit.Used, 100*m.Fit.Error)}}
}

// unsolvedInfo describes a sound marker file that no skeleton fits.
type unsolvedInfo struct {
	File     string      `json:"file"`
	Kind     string      `json:"kind"`
	Warnings []string    `json:"warnings"`
	Markers  *markerInfo `json:"markers"`
}

func (d unsolvedInfo) fields() []field { return d.Markers.fields() }
