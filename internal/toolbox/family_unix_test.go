//go:build unix

package toolbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/config"
)

// These roles hold a connection to the test for as long as they live, which shows their
// death without polling, and whether or not anything reaps them.
func init() {
	resist := func() {
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
		conn, err := net.Dial("tcp", os.Getenv("FAKE_PULSE"))
		if err != nil {
			os.Exit(1)
		}
		go func() { _, _ = io.Copy(io.Discard, conn); os.Exit(1) }() // the test has given up
	}
	roles["grandchild"] = func() { resist(); forever() }
	roles["stubborn"] = func() {
		if os.Getenv("FAKE_QUIRK") == "own group" {
			_ = syscall.Setpgid(0, 0)
		}
		resist()
		cmd := as("grandchild", os.Getenv("FAKE_PULSE"), "")
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		_ = cmd.Start()
		serveScript("")
		forever()
	}
	// The host stands for plumb. It prints its server's process id at the start and at every Ctrl-C.
	roles["host"] = func() {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		b := Open(context.Background(), []config.Server{stubborn(os.Getenv("FAKE_PULSE"), os.Getenv("FAKE_QUIRK"))}, nil)
		for {
			fmt.Println(b.Call(context.Background(), "pid", nil))
			<-interrupts
		}
	}
}

func as(role, pulse, quirk string) *exec.Cmd {
	cmd := exec.Command(child("", "").Command)
	cmd.Env = append(os.Environ(), "FAKE_ROLE="+role, "FAKE_PULSE="+pulse, "FAKE_QUIRK="+quirk)
	return cmd
}

func stubborn(pulse, quirk string) config.Server {
	s := child("stubborn", quirk)
	s.Env["FAKE_PULSE"] = pulse
	if quirk == "behind a shell" {
		s.Command, s.Args = "sh", []string{"-c", `"$0"; true`, s.Command}
	}
	return s
}

// pulses returns the address for FAKE_PULSE, and a function that waits for a server and
// its child to be alive. That in turn returns a function that waits for both to be dead.
func pulses(t *testing.T) (address string, alive func() (dead func())) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	deadline := time.Now().Add(30 * time.Second)
	_ = listener.SetDeadline(deadline)
	return listener.Addr().String(), func() func() {
		var conns []net.Conn
		for range 2 {
			conn, err := listener.Accept()
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { conn.Close() })
			_ = conn.SetDeadline(deadline)
			conns = append(conns, conn)
		}
		return func() {
			for _, conn := range conns {
				if _, err := io.Copy(io.Discard, conn); err != nil {
					t.Errorf("a process lives on: %v", err)
				}
			}
		}
	}
}

func TestNoProcessOutlivesUs(t *testing.T) {
	t.Parallel()
	for _, quirk := range []string{"plain", "behind a shell", "own group"} {
		t.Run("Close/"+quirk, func(t *testing.T) {
			t.Parallel()
			address, alive := pulses(t)
			b := open(t, stubborn(address, quirk))
			dead := alive()
			b.Close()
			dead()
		})
		t.Run("Ctrl-C then kill -9/"+quirk, func(t *testing.T) {
			t.Parallel()
			address, alive := pulses(t)
			host := as("host", address, quirk)
			host.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // as a shell starts a job
			stdout, _ := host.StdoutPipe()
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = host.Process.Kill(); _ = host.Wait() }()
			lines := bufio.NewReader(stdout)
			before, _ := lines.ReadString('\n')
			has(t, before, " <nil>")
			dead := alive()

			equal(t, "SIGINT", syscall.Kill(-host.Process.Pid, syscall.SIGINT), nil)
			after, _ := lines.ReadString('\n')
			equal(t, "the server after Ctrl-C", after, before)

			equal(t, "SIGKILL", host.Process.Kill(), nil)
			dead()
		})
	}
}

func TestChildrenOfADeadServerAreEnded(t *testing.T) {
	t.Parallel()
	address, alive := pulses(t)
	b := open(t, stubborn(address, ""))
	dead := alive()
	fails(t.Context(), t, b, "die", "", Lost, "exit status 9") // though its child holds the pipe open
	dead()
}

func TestServerKilledBetweenCallsIsRestartedUnnoticed(t *testing.T) {
	t.Parallel()
	b := open(t, child("scripted", ""))
	first := call(t, b, "pid", "")
	pid, err := strconv.Atoi(first)
	if err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Fatalf("cannot kill %q", first)
	}
	<-b.servers[0].current.link.(*stdioLink).exited
	if call(t, b, "pid", "") == first {
		t.Error("the same process answered")
	}
}
