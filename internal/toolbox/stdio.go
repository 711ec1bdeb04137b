package toolbox

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/config"
)

const (
	// termGrace is how long a process gets between being told to end and being killed.
	termGrace = 500 * time.Millisecond
	// drainLimit bounds the wait for output that a dead process left in its pipe.
	drainLimit = time.Second
)

// stdioLink is a child process and the connection over its standard streams.
type stdioLink struct {
	settings              config.Server
	family                *family
	stdin, stdout, stderr *os.File
	lines                 *bufio.Scanner
	turn                  sync.Mutex // held while writing
	said, junk            tail       // standard error; what was not MCP on standard output

	exited    chan struct{}
	state     *os.ProcessState // set before exited is closed
	silent    chan struct{}    // no process holds standard error any more
	drained   chan struct{}    // standard output has been read to its end
	releasing sync.Once
}

// Connect implements mcp.Transport.
func (l *stdioLink) Connect(context.Context) (mcp.Connection, error) {
	cmd, err := command(l.settings)
	if err != nil {
		return nil, err
	}
	// Pipes of our own: those of exec would be closed by Wait, with a last reply still in them.
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)
	if err = errors.Join(errIn, errOut, errErr); err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr
		l.family, err = startFamily(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, &problem{"cannot start it: " + err.Error(), "check that command is a program for this machine, and that the interpreter on its first line exists"}
	}

	l.stdin, l.stdout, l.stderr = stdin, stdout, stderr
	l.lines = bufio.NewScanner(stdout)
	l.lines.Buffer(nil, maxMessage)
	l.lines.Split(splitLines())
	l.exited, l.silent, l.drained = make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(l.silent)
		_, _ = io.Copy(&l.said, stderr)
	}()
	go func() {
		_ = cmd.Wait() // the state says it all
		l.state = cmd.ProcessState
		close(l.exited)
		l.release() // its children may still hold the pipes
	}()
	return l, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// Read implements mcp.Connection. It skips whatever is not a message for us.
func (l *stdioLink) Read(context.Context) (jsonrpc.Message, error) {
	for l.lines.Scan() {
		if msg := messageIn(l.lines.Bytes()); msg != nil {
			return msg, nil
		}
		_, _ = l.junk.Write(l.lines.Bytes())
	}
	close(l.drained) // the SDK does not read again after an error
	if errors.Is(l.lines.Err(), bufio.ErrTooLong) {
		return nil, errTooLarge
	}
	return nil, io.EOF
}

// Write implements mcp.Connection.
func (l *stdioLink) Write(ctx context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	ex := exchangeIn(ctx)
	ex.writing.Store(true)
	defer ex.writing.Store(false)
	l.turn.Lock() // closing the pipe frees a writer that is stuck, and so those behind it
	defer l.turn.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case <-l.exited:
		return io.ErrClosedPipe
	default:
	}
	n, err := l.stdin.Write(append(data, '\n'))
	ex.sent.Store(n > 0)
	return err
}

// Close implements mcp.Connection. The end of its input asks a server to exit.
func (l *stdioLink) Close() error {
	err := l.stdin.Close()
	<-l.exited
	return err
}

// SessionID implements mcp.Connection.
func (*stdioLink) SessionID() string { return "" }

func (*stdioLink) agreed(string) {}

func (l *stdioLink) release() {
	if l.family == nil {
		return
	}
	l.releasing.Do(func() {
		l.family.terminate()
		within(termGrace, l.silent)
		l.family.kill()
		within(drainLimit, l.exited)
		within(drainLimit, l.drained)
		closeAll(l.stdin, l.stdout, l.stderr)
	})
}

func (l *stdioLink) explain(err error) *problem {
	const fix = "run the command by hand to see why, and check args and env"
	switch {
	case within(termGrace, l.exited):
		l.release() // so that its last words have been read
		return &problem{"it ended with " + l.state.String() + l.lastWords(), fix}
	case errors.Is(err, io.EOF):
		return &problem{"it closed its standard output" + l.lastWords(), fix}
	default:
		return nil
	}
}

// stackFrames are those of Node and Java, which follow the cause and would crowd it out.
var stackFrames = regexp.MustCompile(`(?m)^[ \t]+at .*$`)

// lastWords quotes the end of what the process printed, as a clause.
func (l *stdioLink) lastWords() string {
	for _, t := range []*tail{&l.said, &l.junk} {
		if text := strings.TrimSpace(stackFrames.ReplaceAllString(t.String(), "")); text != "" {
			return ", after printing: " + text
		}
	}
	return ""
}
