package route

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/plumb-agent/plumb/internal/dates"
	"github.com/plumb-agent/plumb/internal/lang"
	"github.com/plumb-agent/plumb/internal/pack"
)

// maxQuestionBytes is how much of a question is read; what follows is a pasted text.
const maxQuestionBytes = 8 << 10

// question is what does not depend on the scenario.
type question struct {
	text  string
	dates []dates.Mention
}

func read(text string, now time.Time) question {
	text = strings.ToValidUTF8(text[:min(len(text), maxQuestionBytes)], "")
	return question{text, dates.Find(text, now)}
}

// vocabulary is how a scenario's questions are worded.
type vocabulary struct {
	asks  []ask
	words map[string]bool // of its asks and descriptions
}

type ask struct{ content, fillers []string }

func learn(scenario *pack.Scenario) vocabulary {
	v := vocabulary{words: map[string]bool{}}
	texts := []string{scenario.About.Zh, scenario.About.En}
	for _, in := range scenario.Inputs {
		texts = append(texts, in.Name, in.About.Zh, in.About.En)
	}
	for _, text := range scenario.Asks {
		text = pack.Placeholder.ReplaceAllString(text, " ")
		texts = append(texts, text)
		if content, fillers := keys(text); len(content) > 0 {
			v.asks = append(v.asks, ask{content, fillers})
		}
	}
	for _, text := range texts {
		content, _ := keys(text)
		for _, key := range content {
			v.words[key] = true
		}
	}
	return v
}

// match is how well a question fits a scenario.
type match struct {
	scenario *pack.Scenario
	spans    []span
	inputs   Inputs
	recall   float64 // the share of the nearest ask's words that the question holds
	manner   int     // the fillers shared with that ask, such as why or when
	known    float64 // words that the scenario's vocabulary explains
	strange  float64 // words that it does not
	name     string  // the strange words, if they could be one name
	quoted   bool    // and the user put that name in quotes
}

var (
	quotedName = regexp.MustCompile("“([^“”\n]{1,200})”|「([^「」\n]{1,200})」|【([^【】\n]{1,200})】|《([^《》\n]{1,200})》|\"([^\"\n]{1,200})\"|`([^`\n]{1,200})`")
	oneName    = regexp.MustCompile(`^[\pL\pN][\pL\pN_./-]+$`)
)

func (r *Router) match(scenario *pack.Scenario, q question) match {
	v := r.vocabularies[scenario]
	m := match{scenario: scenario, spans: spot(scenario, q.text, q.dates)}
	rest := []byte(q.text)
	for _, s := range m.spans {
		copy(rest[s.start:], strings.Repeat(" ", s.end-s.start))
	}

	held := map[string]bool{}
	strange := make([]bool, len(rest))
	for _, p := range phrases(string(rest)) {
		if p.filler {
			held[p.text] = true
			continue
		}
		mark(strange, p.start, p.end)
		for _, t := range p.terms() {
			if held[t.key] = true; v.words[t.key] {
				clear(strange[t.start:t.end])
			}
		}
		m.count(p, strange)
	}
	for _, a := range v.asks {
		recall := float64(countHeld(a.content, held)) / float64(len(a.content))
		if manner := countHeld(a.fillers, held); recall > m.recall || recall == m.recall && manner > m.manner {
			m.recall, m.manner = recall, manner
		}
	}

	for i := range m.spans {
		m.spans[i].widen(q.text, strange)
	}
	m.inputs = settle(scenario, m.spans)
	m.findName(q.text, strange)
	return m
}

// count weighs a Chinese character as half a word.
func (m *match) count(p phrase, strange []bool) {
	weigh := func(at int, weight float64) {
		if strange[at] {
			m.strange += weight
		} else {
			m.known += weight
		}
	}
	if !p.han {
		weigh(p.start, 1)
		return
	}
	for i := range p.text {
		weigh(p.start+i, 0.5)
	}
}

func countHeld(keys []string, held map[string]bool) int {
	count := 0
	for _, key := range keys {
		if held[key] {
			count++
		}
	}
	return count
}

// widen takes in Chinese parts that are joined to an id by / or _, as in 电商/日报/export_daily.
// No pattern can do that, since Chinese has no spaces to show where a name ends.
func (s *span) widen(text string, strange []bool) {
	if s.input == nil || !strings.HasPrefix(text[s.start:s.end], s.value) {
		return
	}
	joins := func(at int) bool { return at >= 0 && at < len(text) && (text[at] == '/' || text[at] == '_') }
	start, end := s.start, s.end
	if joins(start - 1) {
		for start > 0 && (strange[start-1] || joins(start-1)) {
			start--
		}
	}
	if joins(end) || joins(end-1) {
		for end < len(text) && (strange[end] || joins(end)) {
			end++
		}
	}
	if wider := strings.Trim(text[start:end], "/"); strings.ContainsFunc(wider, lang.IsHan) {
		s.value = wider
		clear(strange[start:end])
	}
}

func (m *match) findName(text string, strange []bool) {
	if quotes := quotedName.FindAllStringSubmatchIndex(text, 2); len(quotes) == 1 {
		start, end := quotes[0][0], quotes[0][1]
		if slices.Contains(strange[start:end], true) {
			_, opening := utf8.DecodeRuneInString(text[start:])
			_, closing := utf8.DecodeLastRuneInString(text[:end])
			m.name, m.quoted = strings.TrimSpace(text[start+opening:end-closing]), true
			return
		}
	}
	start := slices.Index(strange, true)
	if start < 0 {
		return
	}
	end := len(strange)
	for !strange[end-1] {
		end--
	}
	// Set off by spaces, a name keeps the everyday words at its ends: 任务 订单任务 为什么失败.
	before, after := strings.LastIndexByte(text[:start], ' '), strings.IndexByte(text[end:], ' ')
	if before >= 0 && after >= 0 && oneName.MatchString(text[before+1:end+after]) && !m.overlaps(before+1, end+after) {
		start, end = before+1, end+after
	}
	if oneName.MatchString(text[start:end]) && !m.overlaps(start, end) {
		m.name = text[start:end]
	}
}

func (m *match) overlaps(start, end int) bool {
	return slices.ContainsFunc(m.spans, func(s span) bool { return s.start < end && start < s.end })
}
