package toolbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/config"
)

// roles are what the test binary can be when it is started again with FAKE_ROLE.
var roles = map[string]func(){
	"sdk":      func() { _ = sdkServer().Run(context.Background(), &mcp.StdioTransport{}) },
	"scripted": func() { serveScript(os.Getenv("FAKE_QUIRK")) },
}

func TestMain(m *testing.M) {
	if role := os.Getenv("FAKE_ROLE"); role != "" {
		roles[role]()
		return
	}
	os.Exit(m.Run())
}

func child(role, quirk string) config.Server {
	program, _ := os.Executable()
	return config.Server{
		Name: "ops", Place: "plumb.yaml:7", Transport: config.TransportStdio, Command: program,
		Env: map[string]string{"FAKE_ROLE": role, "FAKE_QUIRK": quirk, "GORACE": "atexit_sleep_ms=0"},
	}
}

// logged makes the child note its starts and calls in a file, and returns a counter of them.
func logged(t *testing.T, s config.Server) func(event string) int {
	path := t.TempDir() + "/events"
	s.Env["FAKE_LOG"] = path
	return func(event string) int {
		data, _ := os.ReadFile(path)
		return strings.Count(string(data), event+"\n")
	}
}

func note(event string) {
	if f, err := os.OpenFile(os.Getenv("FAKE_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(f, event)
		f.Close()
	}
}

func forever() { time.Sleep(time.Minute); os.Exit(1) }

const orderedSchema = `{"type":"object","properties":{"zeta":{"type":"integer","maximum":9007199254740993},"alpha":{"type":"string"}}}`

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// sdkServer is a well-behaved server.
func sdkServer() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "fake"}, &mcp.ServerOptions{PageSize: 2})
	add := func(name string, handler mcp.ToolHandler) {
		s.AddTool(&mcp.Tool{Name: name, Description: "does " + name, InputSchema: json.RawMessage(orderedSchema)}, handler)
	}
	add("echo", func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: req.Params.Arguments}, nil
	})
	add("fail", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := textResult("no such task")
		result.IsError = true
		return result, nil
	})
	add("reject", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "bad date"}
	})
	add("hang", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	add("elicit", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_, err := req.Session.Elicit(ctx, &mcp.ElicitParams{Message: "who are you?"})
		advertised := req.Session.InitializeParams().Capabilities.Elicitation != nil
		return textResult(fmt.Sprintf("advertised %t, answered %t", advertised, err == nil)), nil
	})
	return s
}

// A request is what a scripted server reads.
type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		Cursor    *string         `json:"cursor"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"params"`
}

func (r request) result(body string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, r.ID, body)
}

func (r request) refuse(code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, r.ID, code, message)
}

func (r request) text(text string) string {
	return r.result(`{"content":[{"type":"text","text":` + quote(text) + `}]}`)
}

func page(next string, names ...string) string {
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object"}}`, name)
	}
	return `{"tools":[` + strings.Join(names, ",") + `]` + next + `}`
}

// answer is the reply of an old server without quirks. Its tool "raw" returns its arguments as the whole result.
func (r request) answer() string {
	switch {
	case r.Method == "initialize":
		return r.result(`{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"old","version":"1"}}`)
	case r.Method == "tools/list":
		return r.result(page("", "pid", "raw", "env", "die", "deaf", "huge"))
	case r.Method == "ping":
		return r.result("{}")
	case r.Params.Name == "pid":
		return r.text(fmt.Sprint(os.Getpid()))
	case r.Params.Name == "raw":
		return r.result(string(r.Params.Arguments))
	case r.Params.Name == "env":
		return r.text(strings.Join(os.Environ(), "\n"))
	case r.Params.Name == "huge":
		return r.text(strings.Repeat("x", maxMessage))
	default:
		return r.refuse(jsonrpc.CodeMethodNotFound, "method not found")
	}
}

// serveScript is a hand-made stdio server with one quirk.
func serveScript(quirk string) {
	note("start")
	switch quirk {
	case "crashes":
		fmt.Fprintf(os.Stderr, "%s\n\x1b[31mfatal:\x1b[0m key %s is not valid\n", strings.Repeat("noise ", 50_000), os.Getenv("API_KEY"))
		fmt.Fprint(os.Stderr, strings.Repeat("    at load (node:internal/modules/cjs/loader:1207:15)\n", 20))
		os.Exit(3)
	case "mute":
		fmt.Println("usage: ops [--stdio]")
		forever()
	case "slow":
		time.Sleep(discoverSlack + discoverSlack/4)
	}
	lines := bufio.NewReader(os.Stdin)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			note("eof")
			return
		}
		var r request
		if json.Unmarshal(line, &r) != nil || r.ID == nil {
			continue
		}
		note(r.Method)
		switch r.Params.Name {
		case "die":
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(9)
		case "deaf":
			fmt.Println(r.text("no longer reading"))
			forever()
		}
		fmt.Print(quirky(quirk, r, line))
	}
}

func quirky(quirk string, r request, line []byte) string {
	reply := r.answer()
	switch quirk + " " + r.Method {
	case "ignores discover server/discover":
		return ""
	case "dies on discover server/discover":
		os.Exit(1)
	case "new only initialize", "refuses initialize":
		reply = r.refuse(mcp.CodeUnsupportedProtocolVersion, "only 2026-07-28 is supported")
	case "new only server/discover":
		reply = r.result(`{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`)
	case "no tools initialize":
		reply = strings.Replace(reply, `"tools":{}`, `"prompts":{}`, 1)
	case "no tools tools/list", "cannot list tools/list":
		reply = r.refuse(jsonrpc.CodeMethodNotFound, "method not found")
	case "starts once initialize":
		if log, _ := os.ReadFile(os.Getenv("FAKE_LOG")); strings.Count(string(log), "start") > 1 {
			os.Exit(4)
		}
	}
	if quirk != "junk" {
		return reply + "\n"
	}
	fmt.Fprintln(os.Stderr, strings.Repeat("warning ", 20_000))
	return "Server ready\r\n\n" + `{"level":"info","msg":"working"}` + "\n[1,2]\n\xff\xfe{\n" + string(line) +
		"upstream said " + r.result(`"0x1"`) + "\n" + fmt.Sprintf(`{"jsonrpc":"2.0","id":%s}`, r.ID) + "\nloading..." + reply + "\r\n"
}

func open(t testing.TB, servers ...config.Server) *Box {
	t.Helper()
	b := Open(t.Context(), servers, nil)
	t.Cleanup(func() { b.Close() })
	for _, o := range b.Outages() {
		t.Fatalf("outage: %v", o.Err)
	}
	return b
}

// outage returns the one line that says why the server cannot be used.
func outage(t *testing.T, s config.Server) string {
	t.Helper()
	b := Open(t.Context(), []config.Server{s}, nil)
	defer b.Close()
	outages := b.Outages()
	if len(outages) != 1 || outages[0].Server != s.Name || len(b.Tools()) > 0 {
		t.Fatalf("outages %v, tools %v", outages, b.Tools())
	}
	line := outages[0].Err.Error()
	if !strings.HasPrefix(line, s.Place+": ") || !strings.Contains(line, "; ") || strings.ContainsAny(line, "\n\x1b") {
		t.Errorf("not one line with place, cause and fix: %q", line)
	}
	t.Log(line)
	return line
}

func call(t testing.TB, b *Box, name, arguments string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	result, err := b.Call(ctx, name, json.RawMessage(arguments))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

// fails checks that a call ends in the fault, with a message that has the given parts.
func fails(ctx context.Context, t *testing.T, b *Box, name, arguments string, want Fault, parts ...string) {
	t.Helper()
	result, err := b.Call(ctx, name, json.RawMessage(arguments))
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Fault != want {
		t.Fatalf("%s = %.80q, %#v; want the fault %s", name, result, err, want)
	}
	has(t, e.Message, parts...)
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func toolNames(b *Box) string {
	var names []string
	for _, tool := range b.Tools() {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}
