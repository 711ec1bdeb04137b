package files

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

const (
	maxNameBytes = 255
	maxSplits    = 10_000 // tried for one name
)

// values are what the placeholders stand for. A date is YYYYMMDD, and under
// wildcard is all that each * matched.
type values [fieldCount]string

func (v *values) name() platform.Name {
	return platform.Name{Project: v[projectField], Workflow: v[workflowField], Task: v[taskField]}
}

// run is {run}, or else whatever tells this log from the others of its date.
func (v *values) run() string { return cmp.Or(v[runField], strings.Trim(v[wildcard], "-_. ")) }

// period is as much of the date as the path has shown so far.
func (v *values) period() string { return cmp.Or(v[dateField], v[yearField]+v[monthField]) }

// agrees reports whether no value contradicts a wanted one.
func (v *values) agrees(want *values) bool {
	for _, f := range []field{taskField, projectField, workflowField} {
		if v[f] != "" && want[f] != "" && v[f] != want[f] {
			return false
		}
	}
	return want[dateField] == "" || strings.HasPrefix(want[dateField], v.period())
}

// splitter reads values out of a name. It is never told which task is wanted, so
// that ods_order_1.log cannot pass for run "order_1" of task ods.
type splitter struct {
	listed func(task string) bool
	tries  int
}

var dateInName = regexp.MustCompile(`20\d\d-?[01]\d-?[0-3]\d`)

func (s *splitter) split(parts []part, name string, v values) (values, bool) {
	s.tries = 0
	ok := s.match(parts, name, &v)
	return v, ok
}

// match fills v if it succeeds, and leaves it as it was if not.
func (s *splitter) match(parts []part, text string, v *values) bool {
	if len(parts) == 0 {
		return text == ""
	}
	if s.tries++; s.tries > maxSplits {
		return false
	}
	f, rest := parts[0].field, parts[1:]
	switch {
	case f == literal || f != wildcard && f.open() && v[f] != "":
		after, found := strings.CutPrefix(text, cmp.Or(v[f], parts[0].text))
		return found && s.match(rest, after, v)
	case !f.open():
		before := *v
		if size := takeDate(f, text, v); size > 0 && s.match(rest, text[size:], v) {
			return true
		}
		*v = before
		return false
	}
	before := v[f]
	take := func(end int) bool {
		if end < len(text) && !utf8.RuneStart(text[end]) || len(rest) > 0 && rest[0].field == literal && !strings.HasPrefix(text[end:], rest[0].text) {
			return false
		}
		if v[f] = text[:end]; before != "" {
			v[f] = before + "-" + text[:end]
		}
		if s.match(rest, text[end:], v) {
			return true
		}
		v[f] = before
		return false
	}
	if f == taskField {
		return s.takeTask(text, rest, take)
	}
	for end := 0; end <= len(text); end++ {
		if (end > 0 || f == wildcard) && take(end) {
			return true
		}
	}
	return false
}

// takeTask tries the longest name first. Where what follows could be any text,
// a name from the task list goes before one with no date in it, and that before the rest.
func (s *splitter) takeTask(text string, rest []part, take func(end int) bool) bool {
	longest := func(from int, fits func(string) bool) bool {
		for end := from; end > 0; end-- {
			if (fits == nil || fits(text[:end])) && take(end) {
				return true
			}
		}
		return false
	}
	for _, p := range rest {
		if !p.field.open() {
			continue
		}
		if longest(len(text), s.listed) {
			return true
		}
		if date := dateInName.FindStringIndex(text); date != nil && longest(date[0], nil) {
			return true
		}
		break
	}
	return longest(len(text), nil)
}

// takeDate reads a date, or a part of one, from the start of text and gives its size, or 0.
func takeDate(f field, text string, v *values) int {
	size := 2
	switch {
	case f == yearField:
		size = 4
	case f == dateField && len(text) >= 10 && text[4] == text[7] && strings.IndexByte("-_.", text[4]) >= 0:
		size = 10
	case f == dateField:
		size = 8
	}
	if len(text) < size {
		return 0
	}
	date := text[:size]
	if size == 10 {
		date = text[:4] + text[5:7] + text[8:10]
	}
	if strings.Trim(date, "0123456789") != "" {
		return 0
	}
	switch f {
	case yearField, monthField:
		v[f] = date
		return size
	case dayField:
		date = v[yearField] + v[monthField] + date
	}
	if _, err := time.Parse(platform.DateLayout, date); err != nil || v[dateField] != "" && v[dateField] != date {
		return 0
	}
	v[dateField] = date
	return size
}

// spell gives the names that a step can have, or false if the folder must be listed to know.
// A caller's text gets here, so only what is a single file name comes out.
func spell(s step, have, want *values) ([]string, bool) {
	names := []string{""}
	for _, p := range s.parts {
		texts := spellings(p, have, want)
		if texts == nil {
			return nil, false
		}
		var longer []string
		for _, name := range names {
			for _, text := range texts {
				if len(name)+len(text) <= maxNameBytes-len(gzipSuffix) {
					longer = append(longer, name+text)
				}
			}
		}
		names = longer
	}
	var safe []string
	for _, name := range names {
		if name == "." || name == ".." || strings.ContainsAny(name, "/\\\x00") || !utf8.ValidString(name) {
			continue
		}
		if safe = append(safe, name); s.next == nil {
			safe = append(safe, name+gzipSuffix)
		}
	}
	return safe, true
}

func spellings(p part, have, want *values) []string {
	if p.field == literal {
		return []string{p.text}
	}
	if p.field.open() {
		if text := cmp.Or(have[p.field], want[p.field]); text != "" && p.field != wildcard {
			return []string{text}
		}
		return nil
	}
	date := cmp.Or(have[dateField], want[dateField])
	if date == "" {
		return nil
	}
	year, month, day := date[:4], date[4:6], date[6:]
	switch p.field {
	case yearField:
		return []string{year}
	case monthField:
		return []string{month}
	case dayField:
		return []string{day}
	}
	return []string{date, year + "-" + month + "-" + day, year + "_" + month + "_" + day, year + "." + month + "." + day}
}
