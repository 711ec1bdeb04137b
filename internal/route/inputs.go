package route

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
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

// span is a stretch of the question that holds a value.
type span struct {
	start, end int
	input      *pack.Input // nil for a date
	value      string
	date       dates.Mention
}

// spot finds dates and pattern matches. Of two that overlap, the longer stays,
// so neither the date inside an id nor the id inside a date is seen.
func spot(scenario *pack.Scenario, text string, mentions []dates.Mention) []span {
	var spans []span
	for _, m := range mentions {
		spans = append(spans, span{start: m.Start, end: m.End, date: m})
	}
	for _, input := range scenario.Inputs {
		if input.Spotter == nil || input.IsDate() {
			continue
		}
		for _, at := range input.Spotter.FindAllStringSubmatchIndex(text, -1) {
			start, end := at[0], at[1]
			if group := input.Spotter.SubexpIndex("value"); group > 0 && at[2*group] >= 0 {
				start, end = at[2*group], at[2*group+1]
			}
			if value := strings.TrimRight(text[start:end], ".-/:"); value != "" && !insideWord(text, at[0], at[1]) && !abbreviation.MatchString(value) {
				spans = append(spans, span{start: at[0], end: at[1], input: input, value: value})
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	taken := make([]bool, len(text))
	spans = slices.DeleteFunc(spans, func(s span) bool {
		if slices.Contains(taken[s.start:s.end], true) {
			return true
		}
		mark(taken, s.start, s.end)
		return false
	})
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

var (
	abbreviation = regexp.MustCompile(`^(?i:e\.g|i\.e|a\.m|p\.m|n/a|and/or|re-?run|re-?try|on-call)$`)
	wordPair     = regexp.MustCompile(`^\w\w$`)
)

// insideWord keeps a pattern from taking only a part of a longer id.
func insideWord(text string, start, end int) bool {
	splits := func(at int) bool { return at > 0 && at < len(text) && wordPair.MatchString(text[at-1:at+1]) }
	return splits(start) || splits(end)
}

func mark(flags []bool, start, end int) {
	for i := start; i < end; i++ {
		flags[i] = true
	}
}

// settle turns spans into values, or into doubts where they disagree.
func settle(scenario *pack.Scenario, spans []span) Inputs {
	in := NewInputs()
	var days []dates.Mention
	named := map[string][]string{}
	for _, s := range spans {
		if s.input == nil {
			days = append(days, s.date)
		} else {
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
	return in
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if len(kept) < maxOptions && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// Reply reads what a user said when asked for one input, having been shown options.
// It may settle other inputs too. The asked input stays open if the reply holds no value for it.
func (r *Router) Reply(scenario *pack.Scenario, known Inputs, asked *pack.Input, options []string, reply string, now time.Time) {
	delete(known.Values, asked.Name)
	bare := strings.Trim(reply, " \t\r\n\u3000.。!！\"'`“”‘’「」")
	number, _ := strconv.Atoi(bare)
	switch {
	case slices.Contains(options, bare):
		known.Set(asked.Name, bare)
		return
	case number >= 1 && number <= len(options):
		known.Set(asked.Name, options[number-1])
		return
	}
	m := r.match(scenario, read(reply, now))
	if asked.IsDate() {
		// With two date inputs, the one day in a reply is the one that was asked for.
		m.inputs = settle(&pack.Scenario{Inputs: slices.DeleteFunc(slices.Clone(scenario.Inputs), func(in *pack.Input) bool { return in.IsDate() && in != asked })}, m.spans)
	}
	for name, value := range m.inputs.Values {
		known.Set(name, value)
	}
	for name, doubt := range m.inputs.Doubts {
		known.Doubts[name] = doubt
	}
	switch {
	case m.inputs.mentions(asked.Name) || asked.IsDate() || bare == "":
	case m.name != "" && (len(m.inputs.Values) > 0 || m.recall == 1):
		known.Set(asked.Name, m.name)
	default:
		known.Set(asked.Name, bare)
	}
}
