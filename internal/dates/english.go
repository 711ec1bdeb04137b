package dates

import (
	"slices"
	"strings"
	"time"
)

const (
	enMonth = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|` +
		`oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b`
	enWeekday = `(mon(?:day)?|tue(?:s(?:day)?)?|wed(?:nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?|weekend)\b`
	enNumber  = `(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|thirty|few|couple)(?: of)?`
	enUnit    = `(day|week|month|quarter|year|hour|hr|minute|min|d|h)s?\b`
	enStep    = `(last|previous|this|current|next)`
	enOrdinal = `(\d\d?)(?:st|nd|rd|th)?`
	enYear    = `(?:(?:,? |[-/]| of )(` + `(?:19|20)\d\d|last year|this year)\b)?`
)

var (
	englishNumbers = map[string]int{
		"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
		"ten": 10, "eleven": 11, "twelve": 12, "fourteen": 14, "thirty": 30, "couple": 2, "few": 7,
	}
	enMonths   = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	enWeekdays = strings.Fields("mon tue wed thu fri sat sun")
	enSteps    = map[string]int{"last": -1, "previous": -1, "next": 1}
	enUnits    = map[string]unit{"d": day, "day": day, "week": week, "month": month, "quarter": quarter, "year": year}
	enClock    = map[string]time.Duration{"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "min": time.Minute, "minute": time.Minute}

	// englishOpeners holds every word that a rule of englishRules can start with.
	englishOpeners = func() map[string]bool {
		words := map[string]bool{}
		for _, word := range slices.Concat(enMonths, enWeekdays, strings.Fields(`
			today tonight yesterday tomorrow overnight the day last previous this current next past end start beginning q
			january february march april june july august sept september october november december
			monday tues tuesday wednesday thur thurs thursday friday saturday sunday weekend`)) {
			words[word] = true
		}
		return words
	}()

	leadsToMonth = ending(`\b(?:in|during|for|since|from|of|between|until|before|after|early|late|mid) `)
	leadsToEvery = ending(`\b(?:every|each) `)
	belongsTo    = form(` of\b`)
	// endsPhrase follows "the 12th" when that is a day, and not the 12th attempt.
	endsPhrase = form(`$|[^ a-z]| [^a-z]| (?:and|or|but|to|at|in|on|for|with|because|when|why|it|the|is|was|did|failed|through|until|too)\b`)
)

var englishRules = []rule{
	{form(`today|tonight|overnight|this (?:morning|afternoon|evening)`), daysFromToday(0)},
	{form(`yesterday|last (?:night|evening)`), daysFromToday(-1)},
	{form(`(?:the )?(?:day before yesterday|night before last)`), daysFromToday(-2)},
	{form(`tomorrow`), daysFromToday(1)},
	{form(`(?:the )?day after tomorrow`), daysFromToday(2)},
	{form(`(?:` + enStep + ` (?:past )?)?` + enWeekday), readEnWeekday},
	{form(enWeekday + `,? (?:of )?` + enStep + ` week`), weekdayOfWeek(1, 2)},
	{form(enStep + ` week(?:'s|,| on)? ` + enWeekday), weekdayOfWeek(2, 1)},
	{form(enStep + ` (week|month|quarter|year)`), readEnStep},
	{form(`(?:the )?(week|month|year) before last`), readEnBeforeLast},
	{form(`(the )?(last|past|previous) (?:` + enNumber + ` ?)?` + enUnit), readEnRolling},
	{form(`(?:the )?(end|last day|start|beginning) of (?:` + enStep + ` month|` + enMonth + enYear + `)`), readEnMonthEdge},
	{form(enMonth + `\.?[ -](?:the )?` + enOrdinal + `\b(?: \d\d:\d\d:\d\d(?: [a-z]{3,4})?\b)?` + enYear), readEnMonthDay},
	{form(`(?:` + enStep + ` )?` + enMonth + enYear), readEnMonth},
	{form(`the (\d\d?)(?:st|nd|rd|th)(?: of ` + enStep + ` month)?`), readEnDayOfMonth},
	{form(`the ` + enDayMonth), readEnDayMonth},
	{form(`(q)([1-4])` + enYear), readEnQuarter},
}

const enDayMonth = `(?:` + enOrdinal + `(?: ?- ?| to ))?` + enOrdinal + `( of |[ /-]?)` + enMonth + enYear + timeOfDay

var englishNumberRules = []rule{
	{form(`(?:a )?` + enNumber + ` ?` + enUnit + ` (?:ago|back)`), readEnAgo},
	{form(enDayMonth), readEnDayMonth},
}

func daysFromToday(n int) func(match) (reading, bool) {
	return func(m match) (reading, bool) { return oneDay(shift(m.today, n, day)).byClock(), true }
}

// named gives the place in names of a group's first three letters.
func (m match) named(group int, names []string) int {
	letters := []rune(m.word(group))
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, string(letters[:3])) })
}

func (m match) enMonth(group int) int { return m.named(group, enMonths) + 1 }

// enYear gives the year in a group, or 0 if there is none.
func (m match) enYear(group int) int {
	if step, ok := strings.CutSuffix(m.word(group), " year"); ok {
		return m.today.Year() + enSteps[step]
	}
	return m.number(group)
}

// onWeekday resolves the weekday or weekend in a group.
func (m match) onWeekday(group int, resolve func(weekday int) reading) reading {
	if weekday := m.named(group, enWeekdays); weekday >= 0 {
		return resolve(weekday)
	}
	return weekendFrom(resolve(saturday))
}

func readEnWeekday(m match) (reading, bool) {
	step, name := m.word(1), m.word(2)
	r := m.onWeekday(2, func(weekday int) reading {
		switch {
		case step == "":
			return latestWeekday(m.today, weekday)
		case enSteps[step] < 0 || strings.Contains(m.word(0), "past"):
			passed := 1
			if name == "weekend" {
				passed = 2
			}
			return oneDay(latestWeekday(shift(m.today, -passed, day), weekday).from).byClock()
		}
		return weekdayIn(m.today, enSteps[step], weekday)
	})
	// Sat, sun, wed and mon are words of their own.
	cued := strings.HasSuffix(name, "day") || step != "" && step != "this" || name == "weekend" || name == "fri" ||
		m.closesRange || leadsToDate.MatchString(m.before)
	return r, cued && !leadsToEvery.MatchString(m.before) && (step == "" || !belongsTo.MatchString(m.after))
}

func weekdayOfWeek(weekdayGroup, stepGroup int) func(match) (reading, bool) {
	return func(m match) (reading, bool) {
		weeks := enSteps[m.word(stepGroup)]
		return m.onWeekday(weekdayGroup, func(weekday int) reading { return weekdayIn(m.today, weeks, weekday) }), true
	}
}

func readEnStep(m match) (reading, bool) {
	u := enUnits[m.word(2)]
	return whole(shift(m.today, enSteps[m.word(1)], u), u).byClock(), !m.lastOfMonth()
}

var ofMonth = form(` of ` + enMonth)

// lastOfMonth spots "the last week of July", which does not count from today.
func (m match) lastOfMonth() bool { return ofMonth.MatchString(m.after) }

func readEnBeforeLast(m match) (reading, bool) {
	u := enUnits[m.word(1)]
	return whole(shift(m.today, -2, u), u).byClock(), true
}

func readEnRolling(m match) (reading, bool) {
	n := m.number(3)
	if m.groups[3] == "" {
		n = 1
	}
	if length, ok := enClock[m.word(4)]; ok {
		return m.sinceClock(time.Duration(n) * length), m.groups[3] != "" || len(m.groups[4]) > 1
	}
	u := enUnits[m.word(4)]
	if m.groups[3] == "" && m.word(2) != "past" {
		// "last week" is the calendar's, "the last week" is seven days, and "the last day" is anyone's guess.
		if m.groups[1] == "" || m.word(2) == "previous" || u == day {
			return reading{}, false
		}
	}
	return rolling(m.today, n, u), n > 0 && u != 0 && !m.lastOfMonth()
}

func readEnAgo(m match) (reading, bool) {
	n := m.number(1)
	if length, ok := enClock[m.word(2)]; ok {
		return m.clockDay(-time.Duration(n) * length), true
	}
	u := enUnits[m.word(2)]
	r := oneDay(shift(m.today, -n, u)).byClock()
	if m.word(1) == "few" {
		r.to = shift(m.today, -2, u)
	}
	return r, u != 0
}

func readEnMonthEdge(m match) (reading, bool) {
	r := whole(shift(m.today, enSteps[m.word(2)], month), month).byClock()
	if m.groups[3] != "" {
		r = nthOfYear(m.today, m.enYear(4), m.enMonth(3), month)
	}
	if edge := m.word(1); edge == "end" || edge == "last day" {
		r.from = r.to
	}
	r.to = r.from
	return r, true
}

func isVerb(name string) bool { return name == "may" || name == "march" }

func readEnMonthDay(m match) (reading, bool) {
	r := monthDay(m.today, m.enYear(3), m.enMonth(1), m.number(2))
	if m.groups[3] != "" {
		return r, true
	}
	// "May 3 tasks run at once?" asks for leave, but "Aug 3 tasks" are that day's.
	counts := counted.MatchString(m.after) && isVerb(m.word(1)) && !leadsToDate.MatchString(m.before)
	return r, !counts && m.number(2) <= 39 && !strings.HasPrefix(m.after, ":0")
}

func readEnDayMonth(m match) (reading, bool) {
	y, mo := m.enYear(5), m.enMonth(4)
	r := m.inZone(monthDay(m.today, y, mo, m.number(2)), 6)
	if m.groups[1] != "" {
		first := monthDay(m.today, y, mo, m.number(1))
		r = first.through(exactDay(first.from.Year(), mo, m.number(2)))
	}
	verb := isVerb(m.groups[4]) && y == 0 && m.word(3) != " of " && !endsPhrase.MatchString(m.after)
	return r, !verb && m.number(2) <= 39 && m.number(1) < m.number(2)
}

func readEnMonth(m match) (reading, bool) {
	step, name, y, mo := m.word(1), m.word(2), m.enYear(3), m.enMonth(2)
	r := nthOfYear(m.today, y, mo, month)
	switch {
	case step == "":
	case enSteps[step] < 0:
		r = nthOfYear(shift(m.today, -1, month), y, mo, month).byClock()
	case enSteps[step] > 0:
		r = nthOfYear(shift(m.today, 1, year), y, mo, month).byClock()
	default:
		r = partOfYear(m.today.Year(), mo, month).byClock()
	}
	if step != "" {
		r.recurs = 0
	}
	if y != 0 {
		return r, true
	}
	if isVerb(m.groups[2]) && !endsPhrase.MatchString(m.after) {
		return r, false
	}
	// The rest double as names of people, or are too short to stand alone.
	onlyMonth := len(name) > len("august") || name == "july"
	return r, onlyMonth || step != "" || m.closesRange || m.alone() || leadsToMonth.MatchString(m.before)
}

func readEnDayOfMonth(m match) (reading, bool) {
	if m.groups[2] != "" {
		return dayInMonth(shift(m.today, enSteps[m.word(2)], month), m.number(1)).byClock(), true
	}
	r := latestDayOfMonth(m.today, m.number(1))
	cued := m.closesRange || m.alone() || leadsToDate.MatchString(m.before)
	return r, cued && !r.invalid && endsPhrase.MatchString(m.after)
}

var leadsToName = ending(`(?:\b(?:queue|query|question)|队列) ?`)

func readEnQuarter(m match) (reading, bool) {
	cued := m.groups[1] == "Q" || m.groups[3] != "" || m.closesRange || leadsToMonth.MatchString(m.before)
	return nthOfYear(m.today, m.enYear(3), m.number(2), quarter), cued && !leadsToName.MatchString(m.before)
}
