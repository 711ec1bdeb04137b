package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

const roleVariable = "JOURNAL_TEST_ROLE"

// TestMain lets the test binary play another plumb process.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	fmt.Println("ready")
	input := bufio.NewScanner(os.Stdin)
	input.Scan()
	outcome, err := play(context.Background(), role, input.Text())
	if err != nil {
		outcome = err.Error()
	}
	fmt.Println(outcome)
	input.Scan() // stays alive until its input is closed
}

// played keeps the store reachable: the garbage collector would close its lock files.
var played Store

func play(ctx context.Context, role, dir string) (outcome string, err error) {
	if played, err = Open(ctx, dir); err != nil {
		return "", err
	}
	switch role {
	case "claim":
		if _, err = played.Claim(ctx, "r"); errors.Is(err, ErrBusy) {
			return "busy", nil
		}
		return "owner", err
	case "create":
		_, err = played.Create(ctx, Run{ID: NewID()}, firstEvent)
		return "created", err
	}
	owner, err := played.Create(ctx, Run{ID: "r"}, firstEvent)
	for seq := int64(1); err == nil; seq += 2 {
		fmt.Println(seq)
		err = played.Append(ctx, owner, Running, Event{Seq: seq + 1, Kind: "call"}, Event{Seq: seq + 2, Kind: "result"})
	}
	return "", err
}

type process struct {
	*exec.Cmd
	input  io.Writer
	output *bufio.Scanner
}

func (p process) line() string {
	p.output.Scan()
	return p.output.Text()
}

func (p process) kill() {
	_ = p.Process.Kill() // both fail for one that was killed before
	_ = p.Wait()
}

// start has count processes begin their role at the same moment.
func start(t *testing.T, count int, role, dir string) []process {
	processes := make([]process, count)
	for i := range processes {
		command := exec.Command(os.Args[0])
		command.Env, command.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
		input, err := command.StdinPipe()
		must(t, err)
		output, err := command.StdoutPipe()
		must(t, err)
		must(t, command.Start())
		processes[i] = process{command, input, bufio.NewScanner(output)}
		t.Cleanup(processes[i].kill)
	}
	for _, p := range processes {
		p.line()
	}
	for _, p := range processes {
		fmt.Fprintln(p.input, dir)
	}
	return processes
}

func TestKilledOwner(t *testing.T) {
	dir := t.TempDir()
	writer := start(t, 1, "append", dir)[0]
	var acknowledged int
	for range 20 {
		var err error
		acknowledged, err = strconv.Atoi(writer.line())
		must(t, err)
	}
	s := open(t, dir)
	if run, err := s.Get(t.Context(), "r"); run.Status != Running {
		t.Fatalf("before the kill: %+v, %v", run, err)
	}
	writer.kill()
	if run, err := s.Get(t.Context(), "r"); run.Status != Interrupted {
		t.Fatalf("after the kill: %+v, %v", run, err)
	}
	owner, err := s.Claim(t.Context(), "r")
	must(t, err)
	events, err := s.Events(t.Context(), "r", 0)
	must(t, err)
	if len(events) < acknowledged || events[len(events)-1].Kind != "result" {
		t.Errorf("%d events were acknowledged; %d are stored, the last a %s", acknowledged, len(events), events[len(events)-1].Kind)
	}
	must(t, s.Append(t.Context(), owner, Answered, Event{Seq: int64(len(events) + 1), Kind: "answer"}))
	must(t, s.Release(t.Context(), owner))
	wantNoLocks(t, dir)
}

func TestTwoProcessesClaim(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	owner, err := s.Create(t.Context(), Run{ID: "r"}, firstEvent)
	must(t, err)
	must(t, s.Release(t.Context(), owner))
	claimers := start(t, 2, "claim", dir)
	outcomes := []string{claimers[0].line(), claimers[1].line()}
	if !slices.Contains(outcomes, "owner") || !slices.Contains(outcomes, "busy") {
		t.Errorf("got %q", outcomes)
	}
}

func TestManyProcessesOpenANewFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	processes := start(t, 16, "create", dir)
	for _, p := range processes {
		if outcome := p.line(); outcome != "created" {
			t.Error(outcome)
		}
	}
	s := open(t, dir)
	runs, err := s.List(t.Context(), Filter{})
	must(t, err)
	if len(runs) != len(processes) || slices.ContainsFunc(runs, func(run Run) bool { return run.Status != Running }) {
		t.Errorf("got %+v", runs)
	}

	for _, p := range processes {
		p.kill()
	}
	owner, err := s.Create(t.Context(), Run{ID: "next"}, firstEvent)
	must(t, err)
	must(t, s.Release(t.Context(), owner))
	wantNoLocks(t, dir)
}
