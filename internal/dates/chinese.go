package dates

import (
	"strings"
	"time"
	"unicode/utf8"
)

const (
	numerals       = "〇零一二两三四五六七八九十廿"
	chineseOpeners = numerals + "今昨前明后大上下本这当周星礼月年去最近过半第"

	zhNumber = `(\d{1,3}|[一二两三四五六七八九十廿]{1,3})`
	zhYear   = `(?:((?:19|20)?\d\d|[一二][〇零一二三四五六七八九]{3}|今|本|去|上一?|大?前|明) ?年[度的]? ?)`
	zhStep   = `(上上|上|下下|下|本|这|当)一?个?`
	zhWeek   = `(?:周|星期|礼拜)`
	zhUnit   = `(天|日|周|星期|礼拜|月|季度|年|小时|钟头|分钟)`
	// zhInMonth captures a day's number, or a word for a part of the month.
	zhInMonth = `(?:的? ?` + zhNumber + ` ?[号日]|(底|末|初|上旬|中旬|下旬|的?最后一天|的?第一天))`
)

var (
	zhDays  = map[string]int{"大前": -3, "前": -2, "昨": -1, "今": 0, "本": 0, "明": 1, "后": 2, "大后": 3}
	zhYears = map[string]int{"大前": -3, "前": -2, "去": -1, "上": -1, "上一": -1, "今": 0, "本": 0, "明": 1}
	zhSteps = map[string]int{"上上": -2, "上": -1, "下": 1, "下下": 2}
	zhUnits = map[string]unit{"天": day, "日": day, "周": week, "星期": week, "礼拜": week, "月": month, "季度": quarter, "季": quarter, "年": year}
	zhClock = map[string]time.Duration{"小时": time.Hour, "钟头": time.Hour, "分钟": time.Minute}

	// endsWordAfter lists, for a first character, those after which it closes
	// another word: the 下 of 看一下周五 does not mean "next".
	endsWordAfter = map[rune]string{
		'下': "一看查问析理认以如说找计", '上': "线以马早晚", '本': "脚版成样文基副根", '前': "目之当提以",
		'明': "说证表声注查", '后': "然之最以随", '今': "如", '去': "过", '周': "每", '星': "每", '礼': "每", '月': "每个", '年': "每",
	}
	// continuesWord holds words that begin with what would be a weekday: 上周一直, 上周日志.
	continuesWord = form(`(?:一(?:直|共|些|切|样|般|度|起|定|批|半)|日(?:志|报|常|期|均)|天(?:天|气)|末(?:尾)|[一二三四五六](?:[个次条台张份十百千]|天[^气]|天$))`)
	numberedThing = form(` ?(?:机|节点|线|楼|服务器|集群|队列|分片|磁盘|盘|仓|店|窗口|错误|文件)`)
	spanOfDays    = form(`(?:[内均志报前后]|以[内上]|之内|留存|活跃)`)
	countsDays    = ending(`(?:第|每|每月|每个月|连续|[近共]) ?`)
)

var chineseRules = []rule{
	{form(`(大前|大后|今|昨|前|明|后)[天日]|(今|昨|前|明)晚|(今|昨|明)[早晨夜儿]|(本)日`), inChinese(readZhDay)},
	{form(`(?:` + zhStep + `)?` + zhWeek + `的?` + zhWeek + `?([一二三四五六日天末1-7])`), inChinese(readZhWeekday)},
	{form(zhStep + `(周|星期|礼拜|月|季度?)份?`), inChinese(readZhStep)},
	{form(`(?:` + zhStep + `)?月份?` + zhInMonth), inChinese(readZhInMonth)},
	{form(zhYear + `?` + zhNumber + ` ?月份?` + zhInMonth + `?`), inChinese(readZhDate)},
	{form(zhYear + `?` + zhNumber + ` ?月 ?` + zhNumber), inChinese(readZhClipped)},
	{form(zhNumber + ` ?([号日])`), inChinese(readZhDayOfMonth)},
	{form(zhYear + `?` + zhNumber + ` ?[到至~-] ?` + zhNumber + ` ?([号月])份?`), inChinese(readZhSharedUnit)},
	{form(zhYear + `?(?:第?([一二三四1-4]) ?季度|Q([1-4])|([上下])半年)`), inChinese(readZhPartOfYear)},
	{form(zhYear + `(底|末|初)?`), inChinese(readZhYear)},
	{form(`(?:` + zhNumber + `|(半)) ?个? ?` + zhUnit + `[之以]?(前|后|内|以来)`), inChinese(readZhDistance)},
	{form(`(?:最近|近|过去|这|前)的? ?(?:` + zhNumber + `|(半|几)) ?个? ?` + zhUnit), inChinese(readZhRolling)},
}

// inChinese declines a match whose first character belongs to the word before it.
func inChinese(read func(match) (reading, bool)) func(match) (reading, bool) {
	return func(m match) (reading, bool) {
		first, _ := utf8.DecodeRuneInString(m.groups[0])
		previous, _ := utf8.DecodeLastRuneInString(m.before)
		if strings.ContainsRune(endsWordAfter[first], previous) ||
			strings.ContainsRune(numerals, first) && strings.ContainsRune(numerals+"百千", previous) {
			return reading{}, false
		}
		return read(m)
	}
}

var numeralValues = map[rune]int{'一': 1, '二': 2, '两': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9}

// chineseNumber reads 十二, 二十一 and 廿三, and digit by digit 二〇二五.
func chineseNumber(text string) int {
	tens, n := 0, 0
	for _, r := range text {
		switch r {
		case '十':
			tens, n = 10*max(n, 1), 0
		case '廿':
			tens, n = 20, 0
		default:
			n = 10*n + numeralValues[r]
		}
	}
	return tens + n
}

// zhYear gives the year that opens a match, or 0 if there is none.
func (m match) zhYear() (y int, relative bool) {
	if n, ok := zhYears[m.groups[1]]; ok {
		return m.today.Year() + n, true
	}
	return fullYear(m.number(1)), false
}

func readZhDay(m match) (reading, bool) {
	n := zhDays[strings.Join(m.groups[1:], "")]
	otherWord := strings.HasSuffix(m.groups[0], "日") && strings.HasPrefix(m.after, "志")
	return oneDay(shift(m.today, n, day)).byClock(), !otherWord
}

func readZhWeekday(m match) (reading, bool) {
	name := m.groups[2]
	if continuesWord.MatchString(name+m.after) || isDigit(rune(name[0])) && counted.MatchString(m.after) {
		return reading{}, false
	}
	weekday := m.number(2) - 1
	switch name {
	case "日", "天":
		weekday = saturday + 1
	case "末":
		weekday = saturday
	}
	r := latestWeekday(m.today, weekday)
	if m.groups[1] != "" {
		r = weekdayIn(m.today, zhSteps[m.groups[1]], weekday)
	}
	if name == "末" {
		r = weekendFrom(r)
	}
	return r, true
}

func readZhStep(m match) (reading, bool) {
	u := zhUnits[m.groups[2]]
	otherWord := m.groups[2] == "周" && strings.HasPrefix(m.after, "期")
	return whole(shift(m.today, zhSteps[m.groups[1]], u), u).byClock(), !otherWord
}

// inMonth narrows a month by the two groups of zhInMonth.
func (m match) inMonth(r reading, group int) reading {
	if r.invalid {
		return r
	}
	if m.groups[group] != "" {
		return dayInMonth(r.from, m.number(group))
	}
	switch strings.TrimPrefix(m.groups[group+1], "的") {
	case "底", "末", "最后一天":
		r.from = r.to
	case "初", "第一天":
		r.to = r.from
	case "上旬":
		r.to = shift(r.from, 9, day)
	case "中旬":
		r.from, r.to = shift(r.from, 10, day), shift(r.from, 19, day)
	case "下旬":
		r.from = shift(r.from, 20, day)
	}
	return r
}

func readZhInMonth(m match) (reading, bool) {
	in := func(t time.Time) reading { return m.inMonth(whole(t, month), 2) }
	if m.groups[1] == "" {
		return latest(m.today, month, in).byClock(), m.groups[2] == ""
	}
	return in(shift(m.today, zhSteps[m.groups[1]], month)).byClock(), true
}

func readZhDate(m match) (reading, bool) {
	y, relative := m.zhYear()
	r := inYear(m.today, y, func(y int) reading { return m.inMonth(partOfYear(y, m.number(2), month), 3) })
	r.relative = relative
	return r, !r.invalid || y != 0 || m.groups[3] != ""
}

// readZhClipped reads 8月12, which lacks its 号.
func readZhClipped(m match) (reading, bool) {
	y, relative := m.zhYear()
	r := monthDay(m.today, y, m.number(2), m.number(3))
	r.relative = relative
	return r, !r.invalid && !counted.MatchString(m.after) && !continuesWord.MatchString(m.groups[3]+m.after)
}

func readZhDayOfMonth(m match) (reading, bool) {
	r := latestDayOfMonth(m.today, m.number(1))
	other := numberedThing.MatchString(m.after) || m.groups[2] == "日" && spanOfDays.MatchString(m.after)
	return r, !r.invalid && !other && !countsDays.MatchString(m.before)
}

// readZhSharedUnit reads 1到5号 and 3至5月. With a hyphen, 8-12号 is a month and a day.
func readZhSharedUnit(m match) (reading, bool) {
	y, relative := m.zhYear()
	a, b := m.number(2), m.number(3)
	if m.groups[4] == "月" {
		first := nthOfYear(m.today, y, a, month)
		first.relative = relative
		r := first.through(partOfYear(first.from.Year(), b, month))
		return r, a < b && !r.invalid
	}
	first := latestDayOfMonth(m.today, a)
	r := first.through(dayInMonth(first.from, b))
	monthAndDay := a <= 12 && strings.Contains(m.groups[0], "-")
	return r, y == 0 && a < b && !r.invalid && !monthAndDay && !numberedThing.MatchString(m.after)
}

func readZhPartOfYear(m match) (reading, bool) {
	y, relative := m.zhYear()
	n, u := m.number(2)+m.number(3), quarter
	if half := m.groups[4]; half != "" {
		n, u = map[string]int{"上": 1, "下": 2}[half], halfYear
	}
	r := nthOfYear(m.today, y, n, u)
	r.relative = relative
	return r, true
}

func readZhYear(m match) (reading, bool) {
	y, relative := m.zhYear()
	r := partOfYear(y, 1, year)
	switch m.groups[2] {
	case "初":
		r = partOfYear(y, 1, month)
	case "底", "末":
		r = partOfYear(y, 12, month)
	}
	r.relative = relative
	return r, relative || len(m.groups[1]) > 2 // 10年 is ten years
}

// zhLength reads a number, 半 or 几, and a unit of the calendar.
func (m match) zhLength() (int, unit) {
	const aFew = 7 // generous, so that the period holds what was meant
	u := zhUnits[m.groups[3]]
	switch {
	case m.groups[2] == "几" && u == day:
		return aFew, day
	case m.groups[2] == "半" && u == year:
		return 1, halfYear
	case m.groups[2] == "半" && u == month:
		return 15, day
	}
	return m.number(1), u
}

func readZhDistance(m match) (reading, bool) {
	direction := m.groups[4]
	// 8月前 is "before August" and 12日后 "after the 12th"; a length needs 个 or 天.
	if name := m.groups[3]; name == "月" && !strings.Contains(m.groups[0], "个") || name == "日" && direction != "内" {
		return reading{}, false
	}
	if direction == "内" || direction == "以来" {
		return readZhRolling(m)
	}
	n, u := m.zhLength()
	if direction == "前" {
		n = -n
	}
	if length, ok := zhClock[m.groups[3]]; ok {
		return m.clockDay(time.Duration(n) * length), direction == "前"
	}
	// 三天后 usually counts from some event, not from today.
	return oneDay(shift(m.today, n, u)).byClock(), n < 0
}

func readZhRolling(m match) (reading, bool) {
	n, u := m.zhLength()
	if length, ok := zhClock[m.groups[3]]; ok {
		return m.sinceClock(time.Duration(max(n, 1)) * length), true
	}
	if n == 1 && (strings.HasPrefix(m.groups[0], "前") || strings.HasPrefix(m.groups[0], "这")) {
		return reading{}, false // 前一天 and 这一天 point at another date
	}
	return rolling(m.today, n, u), n > 0
}

// clockDay gives the day that the clock shows after d.
func (m match) clockDay(d time.Duration) reading { return oneDay(dayOf(m.now.Add(d))).byClock() }

// sinceClock gives the days that the last d touches.
func (m match) sinceClock(d time.Duration) reading { return m.clockDay(-d).through(m.clockDay(0)) }
