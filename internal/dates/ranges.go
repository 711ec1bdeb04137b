package dates

import (
	"strconv"
	"strings"
)

var (
	rangeWord   = form(` ?(?:到|至|~|-{1,2}|\.\.) ?| (?:to|through|thru|until|till) `)
	pairWord    = form(` ?[和与] ?| and `)
	opensPair   = ending(`\bbetween `)
	closesPair  = form(` ?之?间`)
	opensSince  = ending(`\bsince `)
	untilNow    = form(` ?(?:以来|至今|迄今|[到至](?:现在|目前))| (?:to|until|till) (?:now|date)\b| onwards?\b`)
	closingDay  = form(`(\d{1,2})(?:st|nd|rd|th)?\b(?:,? ((?:19|20)\d\d)\b)?`)
	weekdayGap  = form(`,? ?`)
	weekdayNote = form(` ?\(?`)
)

// extend stretches a date that opens a range.
func (s scanner) extend(first reading) reading {
	rest := s.after(first.end)
	if word := rangeWord.FindString(rest); word != "" {
		if r, ok := s.rangeTo(first, first.end+len(word)); ok {
			return r
		}
	}
	if word := pairWord.FindString(rest); word != "" {
		r, ok := s.rangeTo(first, first.end+len(word))
		if ok && (opensPair.MatchString(s.before(first.start)) || closesPair.MatchString(s.after(r.end))) {
			return r
		}
	}
	if first.invalid || first.from.After(s.today) {
		return first
	}
	today := oneDay(s.today).byClock()
	if word := untilNow.FindString(rest); word != "" {
		today.end = first.end + len(word)
		return first.through(today)
	}
	if opensSince.MatchString(s.before(first.start)) {
		today.end = first.end
		return first.through(today)
	}
	return first
}

// rangeTo reads the end of a range. An end that lacks its week, month or year
// takes it from the other end.
func (s scanner) rangeTo(first reading, at int) (reading, bool) {
	last, ok := s.dateAt(at, s.today, true)
	switch {
	case !ok:
		return s.rangeToNumber(first, at)
	case first.invalid || last.invalid:
		return first.through(last), true
	case last.recurs != 0:
		last, ok = s.dateAt(at, shift(first.from, 1, last.recurs).AddDate(0, 0, -1), true)
		last.relative = false
		if last.from.After(shift(s.today, 1, halfYear)) && last.from.After(shift(first.from, 1, halfYear)) {
			return reading{}, false // written backwards, rather than nearly a year long
		}
	case first.recurs != 0 && !last.relative:
		first, ok = s.dateAt(first.start, last.to, false)
	}
	return first.through(last), ok && !last.to.Before(first.from)
}

// rangeToNumber reads the 5 of "Aug 1-5" and "Aug 1 to 5, 2024".
func (s scanner) rangeToNumber(first reading, at int) (reading, bool) {
	groups := closingDay.FindStringSubmatch(s.after(at))
	written := s.text[first.start:first.end]
	namesMonth := isLetter(rune(written[0])) || strings.Contains(written, "月")
	if groups == nil || first.invalid || first.relative || !namesMonth || !first.from.Equal(first.to) {
		return reading{}, false
	}
	end := at + len(groups[0])
	if rest := s.after(end); counted.MatchString(rest) || strings.HasPrefix(rest, ":") {
		return reading{}, false
	}
	if y, err := strconv.Atoi(groups[2]); err == nil {
		start := first.start
		first = exactDay(y, int(first.from.Month()), first.from.Day())
		first.start = start
	}
	d, _ := strconv.Atoi(groups[1])
	last := dayInMonth(first.from, d)
	last.end = end
	return first.through(last), last.invalid || last.to.After(first.from)
}

// withWeekday makes one mention of a date and the weekday beside it, as in
// "Friday, August 1" and "8月1日(周五)", if the two agree.
func (s scanner) withWeekday(r reading) reading {
	gap := weekdayNote
	if r.recurs == week {
		gap = weekdayGap
	}
	opening := gap.FindString(s.after(r.end))
	next, ok := s.dateAt(r.end+len(opening), s.today, false)
	if !ok || r.invalid || next.invalid || (r.recurs == week) == (next.recurs == week) ||
		!r.from.Equal(r.to) || !next.from.Equal(next.to) || r.from.Weekday() != next.from.Weekday() {
		return r
	}
	if r.recurs == week {
		next.start = r.start
		return next
	}
	r.end = next.end
	if strings.HasSuffix(opening, "(") && strings.HasPrefix(s.after(r.end), ")") {
		r.end++
	}
	return r
}
