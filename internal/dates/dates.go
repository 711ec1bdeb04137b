// Package dates finds days and periods as people type them, in Chinese and
// English, and resolves them against a clock.
//
// Weeks start on Monday. What names no year, month or week (Friday, 8月12号, Q2)
// is the latest such date that is not in the future. A rolling period (past 7
// days) ends today and counts it.
package dates

import (
	"time"
	"unicode/utf8"
)

// Mention is a day or a period that a text names.
type Mention struct {
	// Start and End are byte offsets, and Text is what lies between them.
	Start, End int
	Text       string
	// From and To are the midnights that begin the first and the last day, in the
	// clock's location. They are equal for one day, and zero if Invalid.
	From, To time.Time
	// Also holds the other readings of an ambiguous day: 01/02/2025, or a
	// timestamp whose own zone puts it on another day than the clock's does.
	Also []time.Time
	// Invalid marks what looks like a date but is none: 20250231, 13月5号.
	Invalid bool
	// Relative marks words that mean nothing without the clock, such as yesterday
	// or Friday. A date that only lacks its year is not relative.
	Relative bool
}

// Find gives the mentions in text, in order and without overlap. Its cost is
// linear in the length of text.
func Find(text string, now time.Time) []Mention {
	folded, origin := fold(text)
	s := scanner{text: folded, now: now, today: dayOf(now)}
	var found []Mention
	for at := 0; at < len(folded); {
		r, ok := s.mentionAt(at)
		if !ok {
			at = s.skip(at)
			continue
		}
		at = r.end
		start, end := origin(r.start), origin(r.end)
		m := Mention{Start: start, End: end, Text: text[start:end], Invalid: r.invalid, Relative: r.relative}
		if !r.invalid {
			m.From, m.To = midnight(r.from, now.Location()), midnight(r.to, now.Location())
			for _, other := range r.also {
				m.Also = append(m.Also, midnight(other, now.Location()))
			}
		}
		found = append(found, m)
	}
	return found
}

// plainForms holds the variants that the rules do not spell out.
var plainForms = map[rune]rune{
	'\u3000': ' ', '\u00a0': ' ', '\t': ' ', '’': '\'', '–': '-', '—': '-', '〜': '~',
	'週': '周', '號': '号', '禮': '礼', '個': '个', '這': '这', '後': '后', '過': '过', '兩': '两', '從': '从', '來': '来',
}

// fold replaces full-width and variant characters and squeezes runs of spaces.
// origin turns an offset in the result into one in text.
func fold(text string) (folded string, origin func(int) int) {
	const fullWidthShift = '！' - '!'
	out := make([]byte, 0, len(text))
	offsets := make([]int, 0, len(text)+1)
	for i, r := range text {
		if r >= '！' && r <= '～' {
			r -= fullWidthShift
		} else if r < ' ' || r >= utf8.RuneSelf {
			if plain, ok := plainForms[r]; ok {
				r = plain
			}
		}
		if r == ' ' && len(out) > 0 && out[len(out)-1] == ' ' {
			continue
		}
		for out = utf8.AppendRune(out, r); len(offsets) < len(out); {
			offsets = append(offsets, i)
		}
	}
	offsets = append(offsets, len(text))
	return string(out), func(i int) int { return offsets[i] }
}
