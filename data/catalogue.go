package data

import "fmt"

// A Set is a public set of captures: one subject's skeleton and labelled trials.
type Set struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Credit      string  `json:"credit"` // the line that its publisher asks users to give
	Terms       string  `json:"terms"`
	URL         string  `json:"url"`      // the server's root
	Folder      string  `json:"folder"`   // where the files are, below URL
	Skeleton    string  `json:"skeleton"` // an ASF file
	Trials      []Trial `json:"trials"`
}

// A Trial is one AMC file of a [Set].
type Trial struct {
	File  string `json:"file"`
	Style string `json:"style"`
}

// Catalogue returns the sets that [Set.Fetch] can download.
func Catalogue() []Set {
	styles := cmuSet(137, "ten styles of walk (Taylor & Hinton 2009); the embedded model's data", []cmuTrials{
		{"cat", []int{4}}, {"chicken", []int{8}}, {"dinosaur", []int{12}}, {"drunk", []int{16}}, {"gangly", []int{20}},
		{"graceful", []int{24}}, {"normal", []int{29}}, {"old", []int{33}}, {"sexy", []int{38}}, {"strong", []int{42}},
	})
	gaits := cmuSet(35, "short walks and runs (part of the data of Taylor, Hinton & Roweis 2007)", []cmuTrials{
		{"walk", []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}}, {"run", []int{17, 18, 20, 21, 22, 23}},
	})
	return []Set{styles, gaits}
}

type cmuTrials struct {
	style   string
	numbers []int
}

func cmuSet(subject int, description string, groups []cmuTrials) Set {
	set := Set{
		Name:        fmt.Sprintf("cmu-%d", subject),
		Description: description,
		Credit:      "The data used in this project was obtained from mocap.cs.cmu.edu. The database was created with funding from NSF EIA-0196217.",
		Terms:       "Free for all uses, but not to be resold.",
		URL:         "http://mocap.cs.cmu.edu",
		Folder:      fmt.Sprintf("subjects/%02d", subject),
		Skeleton:    fmt.Sprintf("%02d.asf", subject),
	}
	for _, group := range groups {
		for _, number := range group.numbers {
			set.Trials = append(set.Trials, Trial{fmt.Sprintf("%02d_%02d.amc", subject, number), group.style})
		}
	}
	return set
}
