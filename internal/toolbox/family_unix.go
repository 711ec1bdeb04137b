//go:build unix

package toolbox

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// watch reads the server's process id and then waits for the end of its input, which
// comes when we die, however we die. It then ends its own group, itself included.
const watch = `trap '' HUP INT TERM TSTP TTIN TTOU
read server
read end
kill -s TERM -- 0 ${server:+-$server}
sleep 1
kill -s KILL -- ${server:+-$server} 0`

// A family is a server and its descendants, in a process group that is not ours, so that
// Ctrl-C at the terminal reaches only us. A watcher leads the group. It is started first,
// so there is no moment at which the server could be left behind.
type family struct {
	watcher  *exec.Cmd
	lifeline io.Closer // the watcher's input
	groups   []int
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	f := &family{}
	watcher := exec.Command("/bin/sh", "-c", watch, "plumb-watcher")
	watcher.Dir = "/"
	watcher.Env = environment(nil)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// A system without a shell is a bare container, where our death ends all the rest anyway.
	if watcher.Start() == nil {
		f.watcher, f.lifeline, f.groups = watcher, lifeline, []int{watcher.Process.Pid}
		cmd.SysProcAttr.Pgid = watcher.Process.Pid
	}
	if err := cmd.Start(); err != nil {
		f.kill()
		return nil, err
	}
	// The server may go on to lead a group of its own.
	f.groups = append(f.groups, cmd.Process.Pid)
	_, _ = fmt.Fprintln(lifeline, cmd.Process.Pid)
	return f, nil
}

func (f *family) terminate() { f.signal(syscall.SIGTERM) }

func (f *family) kill() {
	f.signal(syscall.SIGKILL)
	if f.watcher != nil {
		f.lifeline.Close()
		_ = f.watcher.Wait() // it was killed with its group
	}
}

func (f *family) signal(sig syscall.Signal) {
	for _, group := range f.groups {
		_ = syscall.Kill(-group, sig) // an empty group needs no signal
	}
}
