package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

func over(t *testing.T, pattern string, logs fs.FS) *connector {
	t.Helper()
	p, err := parsePattern(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return &connector{pattern: p, logs: logs, logDir: "logs", zone: time.UTC, maxNames: maxNames}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, file, want string }{
		{"{task}/{date}.log", "会员/2025-08-12.log", "会员 20250812 "},
		{"{task}/{date}.log", "a[1]/20250812.log.gz", "a[1] 20250812 "},
		{"{task}/{date}.log", "a/2025/08/12.log", "a 20250812 "},
		{"{task}/{date}.log", "a/20251312.log", ""},
		{"{task}/{date}.log", ".trash/20250812.log", ""},
		{"{date}/{task}.log", "2025/08/12/a.b.log", "a.b 20250812 "},
		{"{task}_{date}.log", "DWD_2025_D_20250812.log", "DWD_2025_D 20250812 "},
		{"{task}.log.{date}.gz", "a.log.2025-08-12.gz", "a 20250812 "},
		{"{task}_{date}_{run}.log", "a_b_20250812_manual_1.log", "a_b 20250812 manual_1"},
		{"{date}/{task}_{run}.log", "20250812/ods_order_1.log", "ods_order 20250812 1"},
		{"{date}/{task}_*.log", "20250812/db_dump_20250812_0300.log", "db_dump 20250812 20250812_0300"},
		{"{date}/{task}/{task}-{date}.log", "2025/08/12/a-b/a-b-20250812.log", "a-b 20250812 "},
		{"{date}/{task}/{task}-{date}.log", "20250812/a/a-20250811.log", ""},
		{"{task}/{task}.{date}", "a/b.20250812", ""},
		{"{project}/{workflow}/{task}/dt={date}/{run}.log", "p/w/t/dt=2025-08-12/7.log", "p/w/t 20250812 7"},
		{"*/{task}/{date}*.log", "host1/a/20250812.log", "a 20250812 host1"},
	} {
		conn := over(t, c.pattern, fstest.MapFS{c.file: {}})
		tasks, _, err := conn.Tasks(t.Context())
		got := ""
		for _, task := range tasks {
			found, _ := conn.Find(t.Context(), task.Name.Task)
			dates, _ := conn.Dates(t.Context(), task, "", 1)
			runs, _ := conn.Runs(t.Context(), task, strings.Join(dates, ""), "")
			if len(found) != 1 || len(runs) != 1 {
				t.Fatalf("%s: found %v with %d runs on %v", c.file, found, len(runs), dates)
			}
			got = fmt.Sprint(found[0].Name, " ", dates[0], " ", runs[0].ID)
		}
		if err != nil || got != c.want {
			t.Errorf("%s as %s: got %q, %v; want %q", c.file, c.pattern, got, err, c.want)
		}
	}
}

func TestAPrefixIsNotATask(t *testing.T) {
	conn := over(t, "{task}_{run}.log", fstest.MapFS{"ods_order_1.log": {}})
	if found, err := conn.Find(t.Context(), "ods"); len(found) > 0 || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}

// With 100 tasks and 100 dates, each look-up must do with a small part of the 10,000 names.
func TestAKnownTaskIsCheap(t *testing.T) {
	for _, pattern := range []string{"{task}/{date}.log", "{date}/{task}.log", "{date}/{task}.{run}.log", "{project}/{date}/{task}.log"} {
		logs := fstest.MapFS{}
		for task := range 100 {
			for back := range 100 {
				date := time.Date(2025, 8, 12-back, 0, 0, 0, 0, time.UTC).Format(platform.DateLayout)
				logs[strings.NewReplacer("{task}", fmt.Sprint("t", task), "{date}", date, "{run}", "1", "{project}", "p").Replace(pattern)] = &fstest.MapFile{}
			}
		}
		counted := &countingFS{FS: logs}
		conn := over(t, pattern, counted)
		found, _ := conn.Find(t.Context(), "t42")
		if len(found) != 1 {
			t.Fatalf("%s: found %v", pattern, found)
		}
		dates, err := conn.Dates(t.Context(), found[0], "", 2)
		if err != nil || !slices.Equal(dates, []string{"20250812", "20250811"}) || counted.opened > 20 {
			t.Errorf("%s: got %v, %v after %d folders were listed", pattern, dates, err, counted.opened)
		}
	}
}

type countingFS struct {
	fs.FS
	opened int
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened++
	return c.FS.Open(name)
}

func (c *countingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func TestAHugeFolderIsNotListedToItsEnd(t *testing.T) {
	dir := t.TempDir()
	date := time.Now().AddDate(0, 0, -3).Format(platform.DateLayout)
	if err := os.WriteFile(filepath.Join(dir, "z_"+date+".log"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	crowd := fstest.MapFS{}
	for i := range 4 * hugeFolder {
		crowd[fmt.Sprintf("t%d_20250812.log", i)] = &fstest.MapFile{}
	}
	conn := over(t, "{task}_{date}.log", crowdedFS{os.DirFS(dir), crowd})
	conn.maxNames = 2 * hugeFolder
	if dates, err := conn.Dates(t.Context(), platform.Task{Name: platform.Name{Task: "z"}}, "", 1); !slices.Equal(dates, []string{date}) {
		t.Errorf("got %v, %v", dates, err)
	}
	if _, gap, _ := conn.Tasks(t.Context()); !strings.Contains(gap, "stopped after 10000 names") {
		t.Errorf("the listing of all tasks says %q", gap)
	}
}

// crowdedFS lists a crowd of names in place of its own.
type crowdedFS struct{ own, crowd fs.FS }

func (c crowdedFS) Open(name string) (fs.File, error)     { return c.crowd.Open(name) }
func (c crowdedFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.own, name) }

func FuzzPattern(f *testing.F) {
	f.Add("{task}_{date}*.log", "a_b_2025-08-12_1.log")
	f.Add("{date}/{project}-{task}.{run}", "2025/08/12/p-t.1.gz")
	f.Fuzz(func(t *testing.T, pattern, file string) {
		if _, err := parsePattern(pattern); err != nil || !fs.ValidPath(file) || file == "." || len(file) > 200 || len(pattern) > 60 || strings.ContainsAny(pattern+file, "\\\x00") {
			return
		}
		conn := over(t, pattern, fstest.MapFS{file: {}})
		tasks, _, _ := conn.Tasks(t.Context())
		for _, task := range tasks {
			if found, _ := conn.Find(t.Context(), task.Name.Task); len(found) != 1 {
				t.Errorf("%v is listed, but Find gives %v", task, found)
			}
		}
	})
}
