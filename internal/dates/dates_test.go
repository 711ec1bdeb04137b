package dates

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"
)

// friday is 15 August 2025, in Shanghai.
var friday = time.Date(2025, 8, 15, 21, 50, 0, 0, time.FixedZone("CST", 8*3600))

// describe writes mentions as "0812", "0801..0805", "240229" in another year than
// 2025, "0102|0201" if ambiguous, and "invalid".
func describe(found []Mention) string {
	short := func(t time.Time) string { return strings.TrimPrefix(t.Format("060102"), "25") }
	var all []string
	for _, m := range found {
		text := short(m.From)
		if !m.To.Equal(m.From) {
			text += ".." + short(m.To)
		}
		for _, other := range m.Also {
			text += "|" + short(other)
		}
		if m.Invalid {
			text = "invalid"
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

// spellings gives, for each result, texts separated by semicolons.
var spellings = map[string]string{
	"0815": "今天;今早;今晚的任务;周五;这周五;today;this morning;on Friday;15号;2 hours ago;半小时前;last 3 hours;看一下周五的任务;查下周五;线上周五挂了;脚本周五挂了",
	"0814": "昨天;昨晚;昨日;任务ODS_D昨天失败;yesterday;Yesterday's run;last night;last Thursday;a day ago;昨天的日志",
	"0813": "前天;礼拜三;星期三;周3;the day before yesterday;two days ago;两天前;a couple of days ago;on Wed",
	"0812": "大前天;三天前;3天前;3 days ago;这周二;8月12号;八月十二日;12号;十二号;2025年8月12日;二〇二五年八月十二日;25年8月12日;8 月 12 日;8月12 为啥挂了;" +
		"2025/8/12;2025-08-12;2025.8.12;20250812;8/12;8-12;08-12;8.12号;8-12号;日期0812;批次：0812;0812批次;２０２５０８１２;８月１２號;" +
		"dt=20250812;日期20250812失败;任务：DWD_WEIO_HJ_2025_D，日期 20250812 失败的原因是什么;logs/x/20250812.log;" +
		"2025-08-12 03:14:15,123;2025-08-12T03:14:15+08:00;2025-08-12T03:14:15.5Z;20250812031415;20250812T031415Z;dt=2025081203;25/08/12 03:14:15;" +
		"Aug 12;aug. 12th;12th of August;the 12th of August;August 12, 2025;12 Aug 2025;12-Aug-2025;12/Aug/2025:03:14:15 +0800;12.08.2025;" +
		"Tue Aug 12 03:14:15 CST 2025;Tuesday, August 12;8月12日(周二);on the 12th;did it fail on 8/12?;本月12号;2025-08-12 10:00-11:00;It failed on 2025-08-12.",
	"0816":           "明天;tomorrow;这周六",
	"0808":           "上周五;上星期五;上个礼拜五;上週五;last Friday;Friday last week;last week's Friday;a week ago;一周前;上周的周五",
	"0801":           "Friday, August 1;8月1日 周五;月初;本月初;start of this month",
	"0728":           "上上周一",
	"0810":           "星期天;周日;上周日;Sunday",
	"0809..0810":     "周末;上周末;last weekend;over the weekend",
	"0804..0810":     "上周;last week;上周一直失败;上周日志;上周三个任务失败;上一周;看下上周",
	"0811..0817":     "本周;这周;this week;本周一共失败几次;这一周",
	"0701..0731":     "上个月;上月;last month;in July;7月;七月份;2025-07;2025年7月;July 2025;月份202507;last July;the last week of July;7月3个任务;7月一直失败",
	"0801..0831":     "本月;这个月;今年8月;this month;in August",
	"0731":           "上月底;上个月最后一天;7月底;31号;end of last month;the end of July;月底",
	"0705":           "上个月5号;the 5th of last month",
	"0720":           "20号",
	"0721..0731":     "7月下旬",
	"240101..241231": "去年;last year;2024年;in 2024",
	"0401..0630":     "上季度;上个季度;Q2;in q2;2025Q2;Q2 2025;第二季度;last quarter",
	"241001..241231": "Q4;去年Q4;去年四季度",
	"0101..0630":     "上半年;今年上半年",
	"0809..0815":     "最近7天;过去一周;近七天;7天内;past 7 days;last 7 days;in the past week;over the last week;last 7d;最近几天",
	"0814..0815":     "过去24小时;past 24 hours;since yesterday;这两天;昨天到今天;昨天至今天;昨天到现在",
	"0811..0815":     "since Monday;周一以来;周一至今;周一到周五;from Monday until now",
	"0804..0808":     "上周一到周五;上周一至上周五",
	"0801..0805": "8月1日到8月5日;8月1日至5日;8月1-5日;1到5号;from Aug 1 to Aug 5;Aug 1-5;1-5 August;between Aug 1 and Aug 5;8/1-8/5;" +
		"20250801-20250805;2025-08-01~2025-08-05;2025-08-01 - 2025-08-05;8月1日和8月5日之间;from the 1st to the 5th",
	"0810..0820":     "8月10日到8月20日",
	"240801..240805": "Aug 1 to Aug 5, 2024;Aug 1-5, 2024;2024年8月1日至5日;去年8月1日到8月5日",
	"241228..0103":   "12月28日到1月3日;Dec 28 to Jan 3",
	"0301..0531":     "3到5月;3月至5月;from March to May",
	"0501..0531":     "in May;in may;May 2025",
	"0503":           "May 3;on may 3;3 May;3rd of may",
	"241225":         "12月25日;Dec 25;12/25;on 25/12;25/12/2024;12/25/2024;12/25/24",
	"240229":         "2月29日;Feb 29",
	"0102|0201":      "01/02/2025",
	"0813|0812":      "2025-08-12T20:00:00Z;2025-08-12 12:00:00 -0500",
	"0801 0805":      "8月1日和8月5日;Aug 1 and Aug 5;20250801,20250805",
	"0805 0801":      "8月5日到8月1日",
	"invalid":        "20250231;20251301;13月5号;2月30日;2025-02-29;2025/13/1;Feb 30;31/31/2025;2025年13月;8月1日到8月32日",
	"": "ODS_20250812_X;application_1735110773681_6589;DWD_WEIO_HJ_2025_D;job-20250812;20250812-job;报表_昨日_汇总;v2025.8.12;version 2025.8.12;" +
		"Spark 3.5.1;1.8.12;8.12;8.12 GB;10.0.8.12;8-12 GB;8-12个;8/12 tasks done;3/4 of them;it is 1/2 full;24/7;attempt 2/5;进度 8/12;2-3 days;" +
		"0812;port 1024;20000000;20250812 rows;2025081203;1735110773681;12345678;it may fail;this may be it;task 12 may fail;we march on;May I ask;" +
		"May 3 tasks run at once?;June asked;it sat there;ceph mon;every Friday;每周五;每月5号;3号机器;第3号;7日留存;目前天气;说明天数;以上周期;当前日志;" +
		"一周五天;3个月;用了10年;on the 3rd attempt;the last day;last run;queue Q2;in 2000 ms;todays_orders;12:30;前一天;2024-2025;1/2/3",
}

func TestFind(t *testing.T) {
	for want, texts := range spellings {
		for text := range strings.SplitSeq(texts, ";") {
			if got := describe(Find(text, friday)); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestOffsetsAreThoseOfTheTextAsTyped(t *testing.T) {
	text := "任务：Ａ，  日期２０２５／８／１２失败，last  week 也是"
	found := Find(text, friday)
	if len(found) != 2 || found[0].Text != "２０２５／８／１２" || found[1].Text != "last  week" {
		t.Fatalf("got %+v", found)
	}
	if found[0].Relative || !found[1].Relative {
		t.Errorf("only the second is relative: %+v", found)
	}
}

func TestBoundaries(t *testing.T) {
	for _, c := range []struct{ zone, now, text, want string }{
		{"UTC", "2026-01-01 00:10", "昨天", "1231"},
		{"UTC", "2026-01-01 00:10", "上周", "1222..1228"},
		{"UTC", "2026-01-01 00:10", "this week", "1229..260104"},
		{"UTC", "2026-01-01 00:10", "上季度", "1001..1231"},
		{"UTC", "2026-01-01 00:10", "an hour ago", "1231"},
		{"UTC", "2025-03-31 12:00", "上个月", "0201..0228"},
		{"UTC", "2025-03-31 12:00", "a month ago", "0228"},
		{"UTC", "2025-03-31 12:00", "上个月30号", "invalid"},
		{"UTC", "2025-03-15 12:00", "30号", "0130"},
		{"UTC", "2025-08-17 12:00", "上周日", "0810"},
		{"UTC", "2025-08-17 12:00", "last weekend", "0809..0810"},
		{"America/New_York", "2025-03-10 00:30", "yesterday", "0309"},
		{"America/New_York", "2025-11-02 23:30", "yesterday", "1101"},
		{"America/Santiago", "2025-09-08 09:00", "yesterday", "0907"}, // that day has no midnight
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, err := time.ParseInLocation("2006-01-02 15:04", c.now, zone)
		if err != nil {
			t.Fatal(err)
		}
		found := Find(c.text, now)
		if got := describe(found); got != c.want {
			t.Errorf("%q at %s in %s: got %q, want %q", c.text, c.now, c.zone, got, c.want)
		} else if from := found[0].From; !found[0].Invalid && (from.Location() != zone || from.Add(-time.Second).Day() == from.Day()) {
			t.Errorf("%q in %s: %v does not begin a day there", c.text, c.zone, from)
		}
	}
}

func TestLayout(t *testing.T) {
	day := time.Date(2025, 8, 2, 0, 0, 0, 0, friday.Location())
	for layout, want := range map[Layout]string{
		"YYYYMMDD": "20250802", "YYYY-MM-DD": "2025-08-02", "yyyy/MM/dd": "2025/08/02", "YYYYMM": "202508",
		"DD.MM.YYYY": "02.08.2025", "YYYY年M月D日": "2025年8月2日", "YYMMDD": "250802", "YYYY_MM_DD": "2025_08_02",
	} {
		if err := layout.Check(); err != nil || layout.Format(day) != want {
			t.Errorf("%s: got %q, %v; want %q", layout, layout.Format(day), err, want)
		}
	}
	for layout, want := range map[Layout]string{
		"": "no year", "MMDD": "no year", "YYYYDD": "no month", "20060102": "unknown part", "%Y%m%d": "unknown part",
		"YYYMMDD": `"YYY"`, "YYYY-MM-DD HH": `"HH"`, "YYYY-MM-MM": "repeats", "YYYYMD": "separator",
	} {
		if err := layout.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", layout, err, want)
		}
	}
}

func TestAFormattedDayIsFoundAgain(t *testing.T) {
	layouts := []Layout{"YYYYMMDD", "YYYY-MM-DD", "YYYY/M/D", "YYYY.M.D", "DD.MM.YYYY", "YYYY年M月D日"}
	rapid.Check(t, func(t *rapid.T) {
		day := midnight(dayOf(friday), friday.Location()).AddDate(0, 0, rapid.IntRange(-9000, 9000).Draw(t, "days"))
		text := "任务" + rapid.SampledFrom(layouts).Draw(t, "layout").Format(day) + "失败"
		if found := Find(text, friday); len(found) != 1 || !found[0].From.Equal(day) || !found[0].To.Equal(day) {
			t.Fatalf("%q: got %+v", text, found)
		}
	})
}

func FuzzFind(f *testing.F) {
	for _, texts := range spellings {
		for text := range strings.SplitSeq(texts, ";") {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, m := range Find(text, friday) {
			if m.Start < end || m.End <= m.Start || text[m.Start:m.End] != m.Text {
				t.Fatalf("misplaced: %+v", m)
			}
			if m.To.Before(m.From) || m.Invalid != m.From.IsZero() || m.From.Hour() != 0 {
				t.Fatalf("not a period: %+v", m)
			}
			end = m.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	line := "2025-08-12 03:14:15,123 INFO Finished task 17.0 in stage 4.0 (TID 912) in 2210 ms on the host wk04 (18/200) 任务完成\n"
	for name, lines := range map[string]int{"100kB": 800, "1MB": 8000} {
		text := strings.Repeat(line, lines)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text, friday)
			}
		})
	}
}
