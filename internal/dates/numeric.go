package dates

import (
	"strconv"
	"strings"
	"time"
)

const (
	yearDigits = `((?:19|20)\d\d)`
	zoneOffset = `(Z| ?(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?| ?[+-]\d\d:?\d\d)?`
	// timeOfDay captures the hour, the minute and the zone, which must follow seconds
	// or be Z: 10:00-11:00 is a span of hours.
	timeOfDay = `(?:[T :](\d\d?):(\d\d)(?::\d\d(?:[.,]\d{1,9})?` + zoneOffset + `|Z)?)?`
)

var (
	dateCue = ending(`(?:日期|批次|账期|分区|月份|(?:\b|_)(?:date|day|month|dt|ds|pt|bizdate|batch|partition))号?["']? ?(?:[:=是为]|is)? ?["']?`)
	// dateCueAfter follows digits that are a date.
	dateCueAfter = form(` ?(?:的? ?(?:批次|账期|分区)|[那当这]天)`)
	leadsToDate  = ending(`(?:\b(?:on|for|since|from|until|between|before|after) |[在从于自] ?)`)
	leadsToOther = ending(`(?:\b(?:version|ver|v|release|build|ratio|rate|score|attempts?|try|retry|retries|retried|step|stage|page|part|` +
		`progress|lines?|rows?|ports?|size|range|about|only|by)|版本号?|比例|比率|进度|重试|尝试|完成了?|第|约|大概|[行率]) ?[:=是为]? ?|[$¥#+*(]`)
	leadsToVersion = ending(`(?:\b(?:version|ver|v|release|build)|版本号?) ?[:=是为]? ?`)
	// counted follows a number that counts or measures something.
	counted = form(` ?(?:%|[个次条行倍台核秒天周年张份项页位元万亿人点]|分钟|小时|毫秒|字节|` +
		`(?:[kmgt]i?b?|ms|s|x|h|of|secs?|seconds?|mins?|minutes?|hours?|days?|weeks?|months?|years?|times?|bytes?|rows?|lines?|records?|` +
		`cores?|nodes?|tasks|jobs|runs|files|items|steps|checks|tests|workers|executors|replicas|attempts?|retries|retry|try|percent|` +
		`done|completed?|passed|ready)\b)`)
	sized       = form(` ?(?:[条个元]|字节|(?:[kmgt]i?b|ms|bytes?|rows?|records?|lines)\b)`)
	moreNumbers = form(`[-/:]\d`)
)

var numericRules = []rule{
	{form(yearDigits + `([-/.])(\d\d?)([-/.])(\d\d?)` + timeOfDay), readYearFirst},
	{form(yearDigits + `(\d\d)(\d\d)(?:T?([01]\d|2[0-3])(?:([0-5]\d)(?:[0-5]\d)?)?(Z)?)?`), readCompact},
	{form(`(\d\d?)([-/.])(\d\d?)([-/.])` + yearDigits + timeOfDay), readYearLast},
	{form(`(\d\d?)/(\d\d?)/(\d\d)( \d\d:\d\d:\d\d)?`), readShortYear},
	{form(yearDigits + `([-/]?)(\d\d?)`), readYearMonth},
	{form(`(\d\d?)([-/.])(\d\d?)( ?[号日])?`), readMonthDay},
	{form(`(\d\d)(\d\d)([号日])?`), readFourDigits},
	{form(yearDigits + `(?:[ -]?Q([1-4]))?`), readYear},
}

func (m match) cued() bool { return dateCue.MatchString(m.before) || dateCueAfter.MatchString(m.after) }

// alone reports whether the match is all there is, as in a reply to "which day?".
func (m match) alone() bool { return strings.Trim(m.before+m.after, " \r\n.?。") == "" }

// inZone moves a timestamp to the clock's location, given the group of its hour.
// The day as written stays as another reading.
func (m match) inZone(written reading, hour int) reading {
	zone := strings.TrimSpace(m.word(hour + 2))
	if written.invalid || zone == "" {
		return written
	}
	minutes := m.number(hour)*60 + m.number(hour+1) - zoneMinutes(zone)
	instant := written.from.Add(time.Duration(minutes) * time.Minute)
	return anyOf(oneDay(dayOf(instant.In(m.now.Location()))), written)
}

// zoneMinutes reads z, utc, gmt+8, +0800 and -05:30.
func zoneMinutes(zone string) int {
	digits := strings.ReplaceAll(strings.TrimLeftFunc(zone, isLetter), ":", "")
	n, _ := strconv.Atoi(digits)
	if len(digits) <= len("+08") {
		return n * 60
	}
	return n/100*60 + n%100
}

func readYearFirst(m match) (reading, bool) {
	if m.groups[2] != m.groups[4] || m.groups[2] == "." && leadsToVersion.MatchString(m.before) {
		return reading{}, false
	}
	return m.inZone(exactDay(m.number(1), m.number(3), m.number(5)), 6), true
}

func readCompact(m match) (reading, bool) {
	r := exactDay(m.number(1), m.number(2), m.number(3))
	if m.cued() {
		return m.inZone(r, 4), true
	}
	// Uncued, ten or twelve digits are more often a serial number, and a slip of
	// the finger stays near a real date.
	hasTime := m.groups[4] != ""
	serial := hasTime && (r.invalid || len(m.groups[0]) < len("20060102150405") && !strings.Contains(m.word(0), "t"))
	farOff := m.number(2) == 0 || m.number(2) > 19 || m.number(3) == 0 || m.number(3) > 39
	return m.inZone(r, 4), !serial && !farOff && !sized.MatchString(m.after) && !leadsToVersion.MatchString(m.before)
}

func readYearLast(m match) (reading, bool) {
	monthFirst := exactDay(m.number(5), m.number(1), m.number(3))
	dayFirst := exactDay(m.number(5), m.number(3), m.number(1))
	r := anyOf(monthFirst, dayFirst)
	if m.groups[2] == "." && !dayFirst.invalid { // nobody who writes dots puts the month first
		r = dayFirst
	}
	if r.also == nil {
		r = m.inZone(r, 6)
	}
	return r, m.groups[2] == m.groups[4] && !leadsToVersion.MatchString(m.before)
}

// readShortYear reads 8/12/25, and the 25/08/12 03:14:15 of many logs.
func readShortYear(m match) (reading, bool) {
	const yearsBack = 10
	near := func(y, mo, d int) reading {
		r := exactDay(fullYear(y), mo, d)
		r.invalid = r.invalid || r.from.Before(shift(m.today, -yearsBack, year)) || r.from.After(shift(m.today, 1, year))
		return r
	}
	a, b, c := m.number(1), m.number(2), m.number(3)
	r := near(a, b, c)
	if r.invalid || m.groups[4] == "" {
		r = anyOf(r, near(c, a, b), near(c, b, a))
	}
	return r, !r.invalid && !moreNumbers.MatchString(m.after) && !m.followsNumber()
}

func (m match) followsNumber() bool {
	n := len(m.before)
	return !m.closesRange && isDigitByte(m.before, n-2) && strings.ContainsAny(m.before[n-1:], "/:")
}

func readYearMonth(m match) (reading, bool) {
	r := partOfYear(m.number(1), m.number(3), month)
	if r.invalid || moreNumbers.MatchString(m.after) {
		return r, false
	}
	if m.groups[2] == "" {
		return r, len(m.groups[3]) == 2 && m.cued()
	}
	return r, !counted.MatchString(m.after) && !leadsToVersion.MatchString(m.before)
}

// readMonthDay reads 8/12 and 8-12, which may as well be a ratio or a span of numbers.
func readMonthDay(m match) (reading, bool) {
	a, separator, b := m.number(1), m.groups[2], m.number(3)
	r := monthDay(m.today, 0, a, b)
	if m.groups[4] != "" {
		return r, !r.invalid
	}
	if r.invalid && separator == "/" && a > 12 {
		r = monthDay(m.today, 0, b, a)
	}
	rangeFollows := separator == "/" && strings.HasPrefix(m.after, "-")
	if moreNumbers.MatchString(m.after) && !rangeFollows || m.followsNumber() || counted.MatchString(m.after) {
		return r, false
	}
	if m.cued() {
		return r, true
	}
	if r.invalid || separator == "." || m.groups[0] == "24/7" {
		return r, false
	}
	if m.closesRange || m.alone() || leadsToDate.MatchString(m.before) {
		return r, true
	}
	fraction := separator == "/" && (a == b || b <= 4 && a < b || a > 12)
	neighbours := separator == "-" && b == a+1
	padded := m.groups[1][0] == '0' || m.groups[3][0] == '0'
	return r, (padded || !fraction && !neighbours) && !leadsToOther.MatchString(m.before)
}

func readFourDigits(m match) (reading, bool) {
	r := monthDay(m.today, 0, m.number(1), m.number(2))
	padded := m.groups[1][0] == '0'
	return r, !r.invalid && (m.cued() || padded && (m.groups[3] != "" || m.closesRange)) && !counted.MatchString(m.after)
}

var leadsToYear = ending(`\b(?:in|during|since|year) `)

func readYear(m match) (reading, bool) {
	if m.groups[2] != "" {
		return partOfYear(m.number(1), m.number(2), quarter), true
	}
	y := m.number(1)
	return partOfYear(y, 1, year), y <= m.today.Year()+1 && leadsToYear.MatchString(m.before) &&
		!counted.MatchString(m.after) && !moreNumbers.MatchString(m.after)
}
