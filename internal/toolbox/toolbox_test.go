package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/config"
)

func TestEveryTransport(t *testing.T) {
	t.Parallel()
	over := func(transport config.Transport, handler func() http.Handler) func(*testing.T) *Box {
		return func(t *testing.T) *Box { return open(t, remote(t, transport, handler())) }
	}
	for name, start := range map[string]func(*testing.T) *Box{
		"built in":  func(t *testing.T) *Box { return Open(t.Context(), nil, []Builtin{{"own", sdkServer()}}) },
		"stdio":     func(t *testing.T) *Box { return open(t, child("sdk", "")) },
		"http":      over(config.TransportHTTP, streamable(nil)),
		"http json": over(config.TransportHTTP, streamable(&mcp.StreamableHTTPOptions{JSONResponse: true})),
		"sse":       over(config.TransportSSE, legacySSE),
		"auto http": over(config.TransportAuto, streamable(nil)),
		"auto sse":  over(config.TransportAuto, legacySSE),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := start(t)
			equal(t, "tools", toolNames(b), "echo elicit fail hang reject")
			equal(t, "schema", string(b.Tools()[0].Schema), orderedSchema)
			equal(t, "description", b.Tools()[0].Description, "does echo")
			equal(t, "echo", call(t, b, "echo", `{"zeta": 12345678901234567890123, "alpha": "<任务>"}`), `{"zeta":12345678901234567890123,"alpha":"<任务>"}`)
			equal(t, "no arguments", call(t, b, "echo", ""), "{}")
			equal(t, "elicitation", call(t, b, "elicit", ""), "advertised false, answered false")

			fails(t.Context(), t, b, "fail", "", Reported, "no such task")
			fails(t.Context(), t, b, "reject", "", Rejected, "bad date", "-32602")
			fails(t.Context(), t, b, "ecko", "", Rejected, `did you mean "echo"`)
			fails(t.Context(), t, b, "echo", `{"a":`, Rejected, "one JSON object")
			fails(briefly(t), t, b, "hang", "", Timeout)

			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(20*time.Millisecond, cancel)
			if _, err := b.Call(ctx, "hang", nil); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled call gave %v", err)
			}

			var wg sync.WaitGroup
			for i := range 50 {
				wg.Go(func() {
					arguments := fmt.Sprintf(`{"zeta":%d}`, i)
					equal(t, "parallel echo", call(t, b, "echo", arguments), arguments)
				})
			}
			wg.Wait()

			equal(t, "Close", b.Close(), nil)
			fails(t.Context(), t, b, "echo", "", Unreachable, "closed")
		})
	}
}

// serverWith has tools that answer with the server's label. The one named "look" is hinted as a read.
func serverWith(label string, names ...string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: label}, nil)
	for _, name := range names {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(orderedSchema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: name == "look"}}
		s.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return textResult(label + " " + name), nil
		})
	}
	return s
}

func remoteWith(t *testing.T, label string, names ...string) config.Server {
	server := serverWith(label, names...)
	s := remote(t, config.TransportHTTP, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	s.Name = label
	return s
}

func TestNames(t *testing.T) {
	t.Parallel()
	east := remoteWith(t, "east", "query", "status", "off", "log")
	east.DisabledTools = []string{"off", "log"}
	b := Open(t.Context(),
		[]config.Server{east, remoteWith(t, "west 2", "query", "off", "east_query"), remoteWith(t, "运维", "query"), remoteWith(t, "数据", "query")},
		[]Builtin{{"first", serverWith("first", "status", "search", "log", "query")}, {"second", serverWith("second", "search")}})
	defer b.Close()
	equal(t, "tools", toolNames(b), "east_query east_query_2 log off search server_query server_query_2 status west_2_query")
	for _, tool := range b.Tools() {
		equal(t, tool.Name, call(t, b, tool.Name, ""), tool.Server+" "+tool.Original)
		equal(t, tool.Name+" is built in", tool.Builtin, tool.Name == "log" || tool.Name == "search")
	}
	for name, want := range map[string]string{"status": "east status", "search": "second search", "east_query": "west 2 east_query"} {
		equal(t, name, call(t, b, name, ""), want)
	}
}

func TestSettingsDecideWhatOnlyReads(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		reads       []string
		all, always bool
		want        string
	}{
		{want: "look "},
		{reads: []string{"get"}, want: "get look "},
		{all: true, want: "drop get look "},
		{always: true, all: true, want: ""},
		{always: true, reads: []string{"get"}, want: "get "},
	} {
		s := remoteWith(t, "ops", "look", "get", "drop")
		s.Reads, s.ReadsAll, s.ApproveAlways, s.Timeout = c.reads, c.all, c.always, time.Hour
		got := ""
		for _, tool := range open(t, s).Tools() {
			if tool.Reads {
				got += tool.Name + " "
			}
			equal(t, "Distrusted", tool.Distrusted, c.always)
			equal(t, "Timeout", tool.Timeout, time.Hour)
		}
		equal(t, fmt.Sprintf("reads under %+v", c), got, c.want)
	}
}

func TestDeadServersDoNotStopTheOthers(t *testing.T) {
	t.Parallel()
	mute, crashing := child("scripted", "mute"), child("scripted", "crashes")
	mute.Name, mute.Timeout, crashing.Name = "mute", 200*time.Millisecond, "crashing"
	b := Open(t.Context(), []config.Server{mute, child("sdk", ""), crashing}, nil)
	defer b.Close()
	equal(t, "echo", call(t, b, "echo", "{}"), "{}")
	if o := b.Outages(); len(o) != 2 || o[0].Server != "mute" || o[1].Server != "crashing" {
		t.Errorf("outages: %v", o)
	}
}

func TestSessionsOutliveTheContextOfOpen(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	b := Open(ctx, []config.Server{child("scripted", "")}, []Builtin{{"own", sdkServer()}})
	defer b.Close()
	pid := call(t, b, "pid", "")
	cancel()
	equal(t, "echo", call(t, b, "echo", ""), "{}")
	equal(t, "pid", call(t, b, "pid", ""), pid)
}

func TestCloseEndsCallsInFlight(t *testing.T) {
	t.Parallel()
	entered, unblock := make(chan struct{}), make(chan struct{})
	defer close(unblock)
	s := serverWith("own")
	s.AddTool(&mcp.Tool{Name: "stuck", InputSchema: json.RawMessage(orderedSchema)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		close(entered)
		<-unblock
		return textResult("late"), nil
	})
	b := Open(t.Context(), nil, []Builtin{{"own", s}})
	go func() { <-entered; b.Close() }()
	fails(t.Context(), t, b, "stuck", "", Lost)
}

func BenchmarkOpenBuiltin(b *testing.B) {
	builtins := []Builtin{{"own", serverWith("own", "a", "b", "c")}}
	for b.Loop() {
		Open(b.Context(), nil, builtins).Close()
	}
}

func BenchmarkOpenStdio(b *testing.B) {
	for b.Loop() {
		open(b, child("scripted", "ignores discover")).Close()
	}
}

func BenchmarkCall(b *testing.B) {
	builtin := Open(b.Context(), nil, []Builtin{{"own", sdkServer()}})
	defer builtin.Close()
	for name, box := range map[string]*Box{"builtin": builtin, "stdio": open(b, child("sdk", ""))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call(b, box, "echo", `{"alpha":"x"}`)
			}
		})
	}
}
