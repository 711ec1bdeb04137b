package logtext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

const (
	traceback   = "Traceback (most recent call last):\n  File \"job.py\", line 3, in <module>\n    rates['eur']\nKeyError: 'eur'\n"
	sparkEnding = "INFO SparkContext: SparkContext is stopping with exitCode 0.\nINFO SparkContext: Successfully stopped SparkContext\n"
)

var verdicts = map[platform.Status][]string{
	platform.Unknown: {"", " \r\n\n"},
	platform.Failed: {
		traceback, traceback + sparkEnding, traceback + "===== done =====",
		"WARN low on memory\n" + traceback,
		"INFO DAGScheduler: Job 0 finished: count, took 1 s\n" + traceback + sparkEnding,
		"WARN Unable to load native library\nException in thread \"main\" java.lang.IllegalStateException",
		"./load.sh: line 4: hive: command not found",
		"cp: cannot stat 'a.csv': No such file or directory",
		"mysqldump: Got error: 1045: Access denied for user 'etl'",
		"curl: (22) The requested URL returned 404",
		"loading\nKilled",
		"load.sh: line 9: 4121 Killed python3 load.py",
		"ORA-01653: unable to extend table",
		"ERROR 1146 (42S02) at line 1: Table 'dw.t' doesn't exist",
		"\x1b[31mERROR\x1b[0m no input\r\n",
		`{"level":"error","msg":"no input"}`,
		"[INFO] -> 10:00:01 ERROR Engine - no input",
		"OK\nFAILED: ParseException line 1:7 cannot recognize input\nTime taken: 2 seconds",
		"all rows loaded successfully\nexit code: 2", "exit status 1\ncleanup done\nupload succeeded", "EXIT_CODE=137", "rc=1", "Process exited with code 1.",
		"step 1 exit code 0\nERROR step 2 broke",
		"ERROR no input\nalert mail sent successfully",
		"ERROR no input\nload did not finish successfully",
		"loaded 90 rows, 10 failed", "0 warnings, 10 errors\njob failed", "Status: FAILED",
		"任务执行失败", "连接数据库失败\n清理完成", "退出码：1",
	},
	platform.Success: {
		"copied 12 files", "finished with 0 errors", "errors: 0, failed=0", "ERROR count: 0", "Tests: 12 passed, FAILED: 0", "no errors found",
		"WARN Connection refused", "warning: cannot set locale", "x.py:3: DeprecationWarning: cannot use this soon",
		"WARN Client: slow\njava.io.IOException: reset\n\tat a.B.c(B.java:1)\nCaused by: java.net.SocketException: reset\nwrote 5 rows",
		"attempt 1 failed, retrying\nwrote 5 rows",
		"ERROR connection lost\nreconnected\nDone.",
		traceback + "exit code 0", traceback + "Job completed successfully",
		"exit code 1\nsecond try\nexit code 0",
		traceback + "INFO DAGScheduler: Job 1 finished: save, took 2 s\n" + sparkEnding,
		"Container exited with a non-zero exit code 143\nINFO DAGScheduler: Job 1 finished: save, took 2 s",
		"INFO DAGScheduler: failed: Set()", "Failed Shuffles=0", "INFO Registered ExceptionHandler",
		"select error_code from dw.error_log", "wrote /data/failed/part-0", "exit 2025-08-12 03:00:00",
		"读写失败总数 : 0", "成功 12 条，失败 0 条", "连接失败\n任务执行成功",
	},
}

func TestJudge(t *testing.T) {
	for want, logs := range verdicts {
		for _, log := range logs {
			got, err := Judge(t.Context(), strings.NewReader(log))
			if err != nil || got.Status != want || !strings.HasPrefix(got.Note, "judged from the log") {
				t.Errorf("%q: got %v, %v; want %s", log, got, err, want)
			}
		}
	}
}

func TestExcerpt(t *testing.T) {
	for name, c := range map[string]struct {
		log, want string
		lines     int
	}{
		"empty": {},
		"tail":  {"one\n\nthree", "1: one\n3: three", 3},
		"chain": {
			"start\njava.lang.RuntimeException: outer\n\tat a.ErrorHandler.fail(E.java:1)\nCaused by: java.io.IOException: inner\n\t... 3 more\nend\n",
			"2: java.lang.RuntimeException: outer\n4: Caused by: java.io.IOException: inner", 6,
		},
		"repeats":              {"10:01 ERROR task 1 lost\n10:02 ERROR task 22 lost\nERROR gave up\n", "1: 10:01 ERROR task 1 lost\n3: ERROR gave up", 3},
		"python":               {traceback, "1: Traceback (most recent call last):\n4: KeyError: 'eur'", 4},
		"colours and bytes":    {"ok\r\n10%\r\x1b[1;31mERROR\x1b[0m bad \xff\x07\r\n", "2: ERROR bad \uFFFD", 2},
		"message on next line": {"a.AnalysisException:\nno such column\nbye", "1: a.AnalysisException:\n2: no such column", 3},
		"only an exit code":    {"the input is 3 days old\nexit code 4", "1: the input is 3 days old\n2: exit code 4", 2},
	} {
		got, lines, err := Excerpt(t.Context(), strings.NewReader(c.log))
		if err != nil || got != c.want || lines != c.lines {
			t.Errorf("%s: got %q, %d, %v; want %q, %d", name, got, lines, err, c.want, c.lines)
		}
	}
}

// word spells a number in letters, so that lines do not count as repeats.
func word(n int) string {
	return strings.Map(func(r rune) rune { return r - '0' + 'g' }, strconv.Itoa(n))
}

func TestExcerptKeepsTheCauseAmongManyErrors(t *testing.T) {
	var log strings.Builder
	for i := range 1000 {
		if fmt.Fprintf(&log, "ERROR row %s was rejected\n", word(i)); i == 500 {
			log.WriteString("java.io.IOException: No space left on device\n")
		}
	}
	got, _, _ := Excerpt(t.Context(), strings.NewReader(log.String()))
	for _, want := range []string{"1: ERROR row g ", "502: java.io.IOException", "1001: ERROR"} {
		if !strings.Contains(got, want) {
			t.Errorf("lacks %q:\n%s", want, got)
		}
	}
}

func TestLongLineKeepsItsTellingPart(t *testing.T) {
	const cause = "java.io.IOException: 磁盘已满"
	for _, before := range []int{800, maxPiece - 10, 3*maxPiece + 7} {
		log := "first\n" + strings.Repeat("数", before/3) + " " + cause + " " + strings.Repeat("x", 2*maxPiece) + "\nlast"
		got, lines, _ := Excerpt(t.Context(), strings.NewReader(log))
		if !strings.HasPrefix(got, "2: ") || !strings.Contains(got, cause) || strings.Contains(got, "\uFFFD") || len(got) > maxLine+10 || lines != 3 {
			t.Errorf("after %d bytes: %d lines, %q", before, lines, got)
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestMemoryDoesNotGrowWithALine(t *testing.T) {
	const size = 16 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, lines, err := Excerpt(t.Context(), io.LimitReader(&endless{text: strings.Repeat("x", 1<<16)}, size))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || lines != 1 || used > size/8 {
		t.Errorf("%d lines, %v, %d bytes allocated", lines, err, used)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Excerpt(ctx, &endless{text: "x"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzExcerpt(f *testing.F) {
	for _, logs := range verdicts {
		for _, log := range logs {
			f.Add(log, uint8(1))
		}
	}
	numbered := regexp.MustCompile(`^(\d+: [^\r\n\x1b]*(\n|$))*$`)
	f.Fuzz(func(t *testing.T, log string, times uint8) {
		log = strings.Repeat(log, int(times))
		got, lines, err := Excerpt(t.Context(), strings.NewReader(log))
		want := strings.Count(log, "\n")
		if log != "" && !strings.HasSuffix(log, "\n") {
			want++
		}
		if err != nil || lines != want || len(got) > maxExcerpt || !utf8.ValidString(got) || !numbered.MatchString(got) {
			t.Errorf("%d lines of %d, %v, %q", lines, want, err, got)
		}
	})
}

func FuzzPatternAgreesWithRegexp(f *testing.F) {
	const expression = `\bfail(?:ed|ure)|fatal(?: error)?:|(?:exit|rc)[ =](\d+)|^a*$|(?i:warn)|(?:x|)失败+`
	for _, text := range []string{"", "failure", "fatal:", "rc=1", "aa", "WARN", "失败", "fail"} {
		f.Add([]byte(text))
	}
	fast, plain := compile(expression), regexp.MustCompile(expression)
	f.Fuzz(func(t *testing.T, text []byte) {
		if fast.matches(text) != plain.Match(text) {
			t.Errorf("they differ on %q", text)
		}
	})
}

func BenchmarkExcerpt(b *testing.B) {
	var distinct strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&distinct, "2025-08-12 10:00:00 ERROR Loader: row of user %s in table orders was rejected\n", word(i))
	}
	for name, log := range map[string]string{
		"ordinary":        strings.Repeat("25/08/12 10:00:00 INFO TaskSetManager: Starting task 3.0 in stage 1.0 (TID 7) (node11, executor 2)\n25/08/12 10:00:09 INFO TaskSetManager: Finished task 3.0 in stage 1.0 (TID 7) in 9 ms\n", 50_000),
		"distinct errors": distinct.String(),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if _, _, err := Excerpt(b.Context(), strings.NewReader(log)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
