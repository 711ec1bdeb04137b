package route

import (
	"slices"
	"strings"
	"time"

	"github.com/plumb-agent/plumb/internal/dates"
	"github.com/plumb-agent/plumb/internal/pack"
)

const maxOptions = 10

// Doubt is why code cannot settle an input that the user did mention.
type Doubt struct {
	Options []string `json:"options,omitempty"`   // several values were named
	NotADay string   `json:"not_a_day,omitempty"` // a period or an impossible date, as typed
}

// Inputs are the values of a scenario's inputs, as far as they are known.
type Inputs struct {
	Values map[string]string `json:"values,omitempty"`
	Doubts map[string]Doubt  `json:"doubts,omitempty"`
}

// NewInputs gives inputs of which nothing is known.
func NewInputs() Inputs { return Inputs{Values: map[string]string{}, Doubts: map[string]Doubt{}} }

// Set settles an input.
func (in Inputs) Set(name, value string) {
	in.Values[name] = value
	delete(in.Doubts, name)
}

func (in Inputs) doubt(name string, doubt Doubt) {
	in.Doubts[name] = doubt
	delete(in.Values, name)
}

func (in Inputs) mentions(name string) bool {
	_, doubted := in.Doubts[name]
	return doubted || in.Values[name] != ""
}

// Open lists the inputs that must be settled before the steps can run.
func (in Inputs) Open(scenario *pack.Scenario) []*pack.Input {
	var open []*pack.Input
	for _, input := range scenario.Inputs {
		if _, doubted := in.Doubts[input.Name]; doubted || !input.Optional && in.Values[input.Name] == "" {
			open = append(open, input)
		}
	}
	return open
}

// settle turns spans into values, or into doubts where they disagree.
func settle(scenario *pack.Scenario, spans []span) Inputs {
	in := NewInputs()
	var days []dates.Mention
	named := map[string][]string{}
	for _, s := range spans {
		if s.date != nil {
			days = append(days, *s.date)
		} else if s.input != nil {
			named[s.input.Name] = append(named[s.input.Name], s.value)
		}
	}
	dateInputs := slices.DeleteFunc(slices.Clone(scenario.Inputs), func(input *pack.Input) bool { return !input.IsDate() })
	if len(dateInputs) == 2 && len(days) == 1 && !days[0].To.Equal(days[0].From) {
		// Two date inputs are the ends of a period.
		days = []dates.Mention{{From: days[0].From, To: days[0].From}, {From: days[0].To, To: days[0].To}}
	}
	for i, input := range dateInputs {
		own := days
		if len(days) == len(dateInputs) {
			own = days[i : i+1]
		}
		for _, m := range own {
			if m.Invalid || input.Layout.Format(m.From) != input.Layout.Format(m.To) {
				in.Doubts[input.Name] = Doubt{NotADay: m.Text}
			}
			for _, day := range append([]time.Time{m.From}, m.Also...) {
				named[input.Name] = append(named[input.Name], input.Layout.Format(day))
			}
		}
	}
	for name, values := range named {
		switch values = distinct(values); {
		case in.mentions(name):
		case len(values) == 1:
			in.Values[name] = values[0]
		default:
			in.Doubts[name] = Doubt{Options: values}
		}
	}
	// Of inputs that look alike, only a label tells which is which.
	for _, s := range spans {
		for _, input := range scenario.Inputs {
			if !s.labelled && s.input != nil && input != s.input && input.Pattern == s.input.Pattern && !input.Optional && len(named[input.Name]) == 0 {
				doubt := Doubt{Options: distinct(named[s.input.Name])}
				in.doubt(input.Name, doubt)
				in.doubt(s.input.Name, doubt)
			}
		}
	}
	return in
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if len(kept) < maxOptions && !slices.ContainsFunc(kept, func(k string) bool { return strings.EqualFold(k, value) }) {
			kept = append(kept, value)
		}
	}
	return kept
}
