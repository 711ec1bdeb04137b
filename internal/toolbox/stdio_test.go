package toolbox

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/config"
)

func TestOddStdioServersWork(t *testing.T) {
	t.Parallel()
	for quirk, starts := range map[string]int{"ignores discover": 1, "dies on discover": 1, "slow": 1, "junk": 1, "new only": 2} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			s := child("scripted", quirk)
			count := logged(t, s)
			b := open(t, s)
			for range 3 {
				equal(t, "result", call(t, b, "raw", `{"structuredContent":[1]}`), "[1]")
			}
			b.Close()
			equal(t, "starts", count("start"), starts)
			equal(t, "calls", count("tools/call"), 3)
			equal(t, "discoveries", count("server/discover"), starts-1)
		})
	}
}

func TestServerWithoutToolsIsNoOutage(t *testing.T) {
	t.Parallel()
	equal(t, "tools", toolNames(open(t, child("scripted", "no tools"))), "")
}

func TestStdioOutages(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		quirk  string
		change func(*config.Server)
		want   []string
	}{
		"not found":       {"", func(s *config.Server) { s.Command = "no-such-program" }, []string{`command not found: "no-such-program"`, "install it"}},
		"arguments in it": {"", func(s *config.Server) { s.Command = "npx --key sk-hidden" }, []string{"command not found", "in args"}},
		"no folder":       {"", func(s *config.Server) { s.Dir = "no-such-folder" }, []string{"no-such-folder does not exist"}},
		"crashes":         {"crashes", func(s *config.Server) { s.Env["API_KEY"] = "sk-hidden" }, []string{"exit status 3", "fatal: key *** is not valid", "by hand"}},
		"mute":            {"mute", func(s *config.Server) { s.Timeout = 300 * time.Millisecond }, []string{"no answer within 300ms", "by hand"}},
		"refuses":         {"refuses", func(*config.Server) {}, []string{"only 2026-07-28 is supported"}},
		"cannot list":     {"cannot list", func(*config.Server) {}, []string{"cannot list its tools", "method not found"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := child("scripted", c.quirk)
			c.change(&s)
			line := outage(t, s)
			has(t, line, c.want...)
			if strings.Contains(line, "hidden") || len(line) > 2*maxLine {
				t.Errorf("says too much: %s", line)
			}
		})
	}
}

func TestCommandIsFoundFromTheChildsPathAndFolder(t *testing.T) {
	t.Parallel()
	onPath, relative := child("sdk", ""), child("sdk", "")
	dir, name := filepath.Split(onPath.Command)
	onPath.Command, onPath.Env["PATH"] = name, dir
	relative.Command, relative.Dir = "./"+name, dir
	for _, s := range []config.Server{onPath, relative} {
		equal(t, s.Command, call(t, open(t, s), "echo", ""), "{}")
	}
}

func TestChildrenGetOnlyTheAllowedVariables(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-ours")
	t.Setenv("no_proxy", "inside")
	t.Setenv("LC_TIME", "C")
	t.Setenv("TZ", "UTC")
	s := child("scripted", "")
	s.Env["REGION"], s.Env["TZ"] = "east", "Asia/Shanghai"
	env := call(t, open(t, s), "env", "")
	has(t, env, "REGION=east", "no_proxy=inside", "LC_TIME=C", "TZ=Asia/Shanghai", "="+os.Getenv("PATH"))
	if strings.Contains(env, "sk-ours") || strings.Contains(env, "TZ=UTC") {
		t.Errorf("the child got %s", env)
	}
}

func TestDeadServerIsRestartedOnceAndItsCallIsNotRepeated(t *testing.T) {
	t.Parallel()
	s := child("scripted", "")
	count := logged(t, s)
	b := open(t, s)
	fails(t.Context(), t, b, "die", "", Lost, "exit status 9", "out of memory")
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() { call(t, b, "pid", "") })
	}
	wg.Wait()
	equal(t, "starts", count("start"), 2)
	equal(t, "calls", count("tools/call"), 21)
}

func TestServerThatWillNotRestartIsUnreachable(t *testing.T) {
	t.Parallel()
	s := child("scripted", "starts once")
	count := logged(t, s)
	b := open(t, s)
	fails(t.Context(), t, b, "die", "", Lost)
	fails(t.Context(), t, b, "pid", "", Unreachable, "exit status 4")
	equal(t, "starts", count("start"), 2)
}

func TestServerThatStopsReadingIsReplaced(t *testing.T) {
	t.Parallel()
	b := open(t, child("scripted", ""))
	call(t, b, "deaf", "")
	moreThanAPipeHolds := `{"text":"` + strings.Repeat("x", 128<<10) + `"}`
	fails(briefly(t), t, b, "raw", moreThanAPipeHolds, Timeout)
	equal(t, "result", call(t, b, "raw", `{"structuredContent":1}`), "1")
}

func TestOversizedReply(t *testing.T) {
	t.Parallel()
	for _, s := range []config.Server{child("scripted", ""), remote(t, config.TransportHTTP, &scriptedHTTP{})} {
		b := open(t, s)
		fails(t.Context(), t, b, "huge", "", Lost, "larger than 16 MiB")
		call(t, b, "pid", "")
	}
}
