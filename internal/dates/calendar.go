package dates

import "time"

// Days are kept as midnights in UTC until the end, so that no arithmetic meets a
// change of clocks.

// unit is a length of the calendar.
type unit int

const (
	day unit = iota + 1
	week
	month
	quarter
	halfYear
	year
)

var monthsIn = map[unit]int{month: 1, quarter: 3, halfYear: 6, year: 12}

// reading is what a rule made of some text.
type reading struct {
	start, end int
	from, to   time.Time
	also       []time.Time
	invalid    bool
	relative   bool
	// recurs is how often the words come true again (Friday: each week), or zero.
	recurs unit
}

func date(y, m, d int) time.Time { return time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC) }

func dayOf(t time.Time) time.Time { return date(t.Year(), int(t.Month()), t.Day()) }

// midnight gives the first instant of a day in a location.
func midnight(d time.Time, in *time.Location) time.Time {
	t := time.Date(d.Year(), d.Month(), d.Day(), 0, 0, 0, 0, in)
	if dayOf(t).Before(d) { // the clocks jumped over midnight
		_, t = t.ZoneBounds()
	}
	return t
}

// shift moves by n units. A day that the month reached lacks becomes its last.
func shift(t time.Time, n int, u unit) time.Time {
	switch u {
	case day:
		return t.AddDate(0, 0, n)
	case week:
		return t.AddDate(0, 0, 7*n)
	}
	last := date(t.Year(), int(t.Month())+n*monthsIn[u]+1, 0)
	return date(last.Year(), int(last.Month()), min(t.Day(), last.Day()))
}

func oneDay(t time.Time) reading { return reading{from: t, to: t} }

// whole gives the day, week, month, quarter or year that t lies in.
func whole(t time.Time, u unit) reading {
	switch u {
	case day:
	case week:
		t = t.AddDate(0, 0, -weekdayOf(t))
	default:
		t = date(t.Year(), int(t.Month())-(int(t.Month())-1)%monthsIn[u], 1)
	}
	return reading{from: t, to: shift(t, 1, u).AddDate(0, 0, -1)}
}

// weekdayOf counts from Monday, which is 0.
func weekdayOf(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func exactDay(y, m, d int) reading {
	t := date(y, m, d)
	if int(t.Month()) != m || t.Day() != d {
		return reading{invalid: true}
	}
	return oneDay(t)
}

// partOfYear gives the nth month, quarter or half of a year.
func partOfYear(y, n int, u unit) reading {
	if n < 1 || n*monthsIn[u] > 12 {
		return reading{invalid: true}
	}
	return whole(date(y, n*monthsIn[u], 1), u)
}

// latest gives the last reading that has begun by today, of those that in gives
// for today and for each earlier month or year.
func latest(today time.Time, every unit, in func(time.Time) reading) reading {
	const longestWait = 8 // years between two 29ths of February
	for back := range longestWait + 1 {
		if r := in(shift(today, -back, every)); !r.invalid && !r.from.After(today) {
			r.recurs = every
			return r
		}
	}
	return reading{invalid: true}
}

// inYear resolves a reading in year y, or in the latest year that fits if y is 0.
func inYear(today time.Time, y int, in func(y int) reading) reading {
	if y != 0 {
		return in(y)
	}
	return latest(today, year, func(t time.Time) reading { return in(t.Year()) })
}

func monthDay(today time.Time, y, m, d int) reading {
	return inYear(today, y, func(y int) reading { return exactDay(y, m, d) })
}

func nthOfYear(today time.Time, y, n int, u unit) reading {
	return inYear(today, y, func(y int) reading { return partOfYear(y, n, u) })
}

func dayInMonth(t time.Time, d int) reading { return exactDay(t.Year(), int(t.Month()), d) }

func latestDayOfMonth(today time.Time, d int) reading {
	return latest(today, month, func(t time.Time) reading { return dayInMonth(t, d) }).byClock()
}

func latestWeekday(today time.Time, weekday int) reading {
	r := oneDay(today.AddDate(0, 0, -(weekdayOf(today)-weekday+7)%7))
	r.recurs = week
	return r.byClock()
}

// weekdayIn gives a day of the week that lies so many weeks from today's.
func weekdayIn(today time.Time, weeks, weekday int) reading {
	return oneDay(today.AddDate(0, 0, 7*weeks+weekday-weekdayOf(today))).byClock()
}

const saturday = 5

func weekendFrom(r reading) reading {
	r.to = r.from.AddDate(0, 0, 1)
	return r
}

// rolling gives the n units that end today.
func rolling(today time.Time, n int, u unit) reading {
	return reading{from: shift(today, -n, u).AddDate(0, 0, 1), to: today, relative: true}
}

// byClock marks a reading as relative.
func (r reading) byClock() reading {
	r.relative = true
	return r
}

// through stretches r to the end of last.
func (r reading) through(last reading) reading {
	r.to, r.end, r.also, r.recurs = last.to, last.end, nil, 0
	r.invalid = r.invalid || last.invalid
	r.relative = r.relative || last.relative
	return r
}

// anyOf gives the first valid day, with the others as its other readings.
func anyOf(days ...reading) reading {
	r := reading{invalid: true}
	for _, d := range days {
		switch {
		case d.invalid:
		case r.invalid:
			r = d
		case !d.from.Equal(r.from):
			r.also = append(r.also, d.from)
		}
	}
	return r
}

// fullYear reads two digits as a year of this century.
func fullYear(y int) int {
	if y > 0 && y < 100 {
		return 2000 + y
	}
	return y
}
