package toolbox

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/config"
)

func at(transport config.Transport, url string) config.Server {
	return config.Server{Name: "ops", Place: "plumb.yaml:7", Transport: transport, URL: url}
}

func remote(t testing.TB, transport config.Transport, handler http.Handler) config.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return at(transport, server.URL+"/mcp")
}

func streamable(options *mcp.StreamableHTTPOptions) func() http.Handler {
	return func() http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdkServer() }, options)
	}
}

func legacySSE() http.Handler {
	return mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return sdkServer() }, nil)
}

func reply(w http.ResponseWriter, status int, body string) {
	if strings.HasPrefix(body, "{") {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// scriptedHTTP is a hand-made streamable server that numbers its sessions from 1.
type scriptedHTTP struct {
	sessions, calls atomic.Int32
	// intercept may answer in the server's place, and then returns true.
	intercept func(w http.ResponseWriter, session string, r request) bool
}

func (s *scriptedHTTP) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var r request
	if json.NewDecoder(req.Body).Decode(&r) != nil || r.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	switch {
	case r.Method == "initialize":
		w.Header().Set(sessionHeader, fmt.Sprint(s.sessions.Add(1)))
	case req.Header.Get(revisionHeader) != "2024-11-05":
		reply(w, http.StatusBadRequest, "not the agreed revision")
		return
	case r.Method == "tools/call":
		s.calls.Add(1)
	}
	if s.intercept == nil || !s.intercept(w, req.Header.Get(sessionHeader), r) {
		reply(w, http.StatusOK, r.answer())
	}
}

func TestPagedLists(t *testing.T) {
	t.Parallel()
	const first, refused = "(no cursor)", "(refused)"
	for name, pages := range map[string]map[string]string{
		"pages with a duplicate": {first: page(`,"nextCursor":"2"`, "a"), "2": page(`,"nextCursor":null`, "a", "b")},
		"a cursor for ever":      {first: page(`,"nextCursor":"2"`, "a"), "2": page(`,"nextCursor":"2"`, "b")},
		"a cycle":                {first: page(`,"nextCursor":"2"`), "2": page(`,"nextCursor":"3"`, "a"), "3": page(`,"nextCursor":"2"`, "b")},
		"empty is a cursor":      {first: page(`,"nextCursor":""`, "a"), "": page("", "b")},
		"empty starts again":     {first: page(`,"nextCursor":""`, "a", "b"), "": page(`,"nextCursor":""`, "a", "b")},
		"empty is refused":       {first: page(`,"nextCursor":""`, "a", "b"), "": refused},
		"sloppy entries":         {first: `{"tools":[null,{"name":"a","annotations":{"readOnlyHint":"no"}},{"name":"b","inputSchema":null,"description":null}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, remote(t, config.TransportHTTP, &scriptedHTTP{intercept: func(w http.ResponseWriter, _ string, r request) bool {
				if r.Method != "tools/list" {
					return false
				}
				body := pages[first]
				if r.Params.Cursor != nil {
					body = pages[*r.Params.Cursor]
				}
				if body == refused {
					reply(w, http.StatusOK, r.refuse(-32602, "invalid cursor"))
				} else {
					reply(w, http.StatusOK, r.result(body))
				}
				return true
			}}))
			equal(t, "tools", toolNames(b), "a b")
			for _, tool := range b.Tools() {
				equal(t, "schema", string(tool.Schema), `{"type":"object"}`)
			}
		})
	}
}

func TestEndlessListIsAnOutage(t *testing.T) {
	t.Parallel()
	s := serverWith("endless", "a")
	pages := 0
	s.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, req)
			}
			pages++
			return &mcp.ListToolsResult{NextCursor: fmt.Sprint(pages)}, nil
		}
	})
	b := Open(t.Context(), nil, []Builtin{{"endless", s}})
	defer b.Close()
	has(t, fmt.Sprint(b.Outages()), "goes on past")
}

func TestExpiredSessionIsReopenedOnceAndTheCallRunsOnce(t *testing.T) {
	t.Parallel()
	const anonymous = `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`
	for name, c := range map[string]struct {
		status int
		body   func(request) string
	}{
		"404":              {404, func(request) string { return "" }},
		"404 with an id":   {404, func(r request) string { return r.refuse(-32001, "Session not found") }},
		"400 as text":      {400, func(request) string { return "Invalid or missing session ID" }},
		"400 without id":   {400, func(request) string { return anonymous }},
		"400 after a boot": {400, func(r request) string { return r.refuse(-32000, "Bad Request: Server not initialized") }},
		"200 with an id":   {200, func(r request) string { return r.refuse(-32600, "Session expired") }},
		"200 without id":   {200, func(request) string { return anonymous }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var expired atomic.Bool
			var ran atomic.Int32
			server := &scriptedHTTP{intercept: func(w http.ResponseWriter, session string, r request) bool {
				if expired.Load() && session == "1" {
					reply(w, c.status, c.body(r))
					return true
				}
				if r.Method == "tools/call" {
					ran.Add(1)
				}
				return false
			}}
			b := open(t, remote(t, config.TransportHTTP, server))
			expired.Store(true)
			var wg sync.WaitGroup
			for range 10 {
				wg.Go(func() { call(t, b, "pid", "") })
			}
			wg.Wait()
			equal(t, "runs", ran.Load(), 10)
			equal(t, "sessions", server.sessions.Load(), 2)
		})
	}
}

func TestFailedCallIsNotSentAgain(t *testing.T) {
	t.Parallel()
	status := func(code int, body string) func(http.ResponseWriter, request) {
		return func(w http.ResponseWriter, _ request) { reply(w, code, body) }
	}
	cutAfter := func(kind, start string) func(http.ResponseWriter, request) {
		return func(w http.ResponseWriter, _ request) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, start)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}
	}
	for name, c := range map[string]struct {
		fail func(http.ResponseWriter, request)
		want Fault
	}{
		"dropped":    {func(http.ResponseWriter, request) { panic(http.ErrAbortHandler) }, Lost},
		"cut JSON":   {cutAfter("application/json", `{"jsonrpc":`), Lost},
		"cut stream": {cutAfter("text/event-stream", ": working\n\n"), Lost},
		"no reply":   {status(202, ""), Lost},
		"502":        {status(502, "<html>bad gateway"), Lost},
		"500":        {status(500, `{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"session not found"}}`), Lost},
		"401":        {status(401, ""), Unreachable},
		"429":        {status(429, ""), Unreachable},
		"400":        {func(w http.ResponseWriter, r request) { reply(w, 400, r.refuse(-32602, "bad date")) }, Rejected},
		"404 tool":   {func(w http.ResponseWriter, r request) { reply(w, 404, r.refuse(-32602, "unknown tool")) }, Rejected},
		"the tool's own session": {func(w http.ResponseWriter, r request) {
			reply(w, 200, r.refuse(-32603, "ZooKeeper session expired"))
		}, Rejected},
		"asks for input": {func(w http.ResponseWriter, r request) {
			reply(w, 200, r.result(`{"resultType":"input_required","requestState":"again"}`))
		}, Rejected},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := &scriptedHTTP{intercept: func(w http.ResponseWriter, _ string, r request) bool {
				if r.Params.Name == "die" {
					c.fail(w, r)
				}
				return r.Params.Name == "die"
			}}
			s := remote(t, config.TransportHTTP, server)
			s.Headers = map[string]string{"Idempotency-Key": "invites net/http to retry"}
			s.ReadsAll = true // so that the call goes over a kept connection, where it would
			b := open(t, s)
			fails(t.Context(), t, b, "die", "", c.want)
			equal(t, "calls", server.calls.Load(), 1)
			call(t, b, "pid", "")
		})
	}
}

func TestServerThatKeepsNoSessionIsGivenUp(t *testing.T) {
	t.Parallel()
	server := &scriptedHTTP{intercept: func(w http.ResponseWriter, _ string, r request) bool {
		if r.Method == "tools/call" {
			reply(w, http.StatusNotFound, "")
		}
		return r.Method == "tools/call"
	}}
	fails(t.Context(), t, open(t, remote(t, config.TransportHTTP, server)), "pid", "", Unreachable, "404")
	equal(t, "sessions", server.sessions.Load(), 2)
}

func TestOneFailureDoesNotCutOffOtherCalls(t *testing.T) {
	t.Parallel()
	entered, failed := make(chan struct{}), make(chan struct{})
	b := open(t, remote(t, config.TransportHTTP, &scriptedHTTP{intercept: func(_ http.ResponseWriter, _ string, r request) bool {
		switch r.Params.Name {
		case "raw":
			close(entered)
			<-failed
		case "die":
			panic(http.ErrAbortHandler)
		}
		return false
	}}))
	var wg sync.WaitGroup
	wg.Go(func() { equal(t, "slow call", call(t, b, "raw", `{"structuredContent":1}`), "1") })
	<-entered
	fails(t.Context(), t, b, "die", "", Lost)
	call(t, b, "pid", "")
	close(failed)
	wg.Wait()
}

func TestRestartedAndStoppedServers(t *testing.T) {
	t.Parallel()
	for transport, fresh := range map[config.Transport]func() http.Handler{config.TransportHTTP: streamable(nil), config.TransportSSE: legacySSE} {
		t.Run(string(transport), func(t *testing.T) {
			t.Parallel()
			var handler atomic.Value
			handler.Store(fresh())
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				handler.Load().(http.Handler).ServeHTTP(w, r)
			}))
			b := open(t, at(transport, server.URL))
			handler.Store(fresh())
			equal(t, "after a restart", call(t, b, "echo", ""), "{}")
			server.CloseClientConnections()
			server.Close()
			fails(t.Context(), t, b, "echo", "", Unreachable, "cannot connect")
		})
	}
}

func TestServerWithOnlyTheNewRevision(t *testing.T) {
	t.Parallel()
	server := serverWith("new")
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
	server.AddTool(&mcp.Tool{Name: "where", InputSchema: schema}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(req.Extra.Header.Get(revisionHeader) + " " + req.Extra.Header.Get("Mcp-Param-Region")), nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	b := open(t, remote(t, config.TransportAuto, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "" {
			reply(w, http.StatusBadRequest, request{ID: []byte("1")}.refuse(mcp.CodeUnsupportedProtocolVersion, "unsupported"))
			return
		}
		handler.ServeHTTP(w, r)
	})))
	equal(t, "result", call(t, b, "where", `{"region":"east"}`), "2026-07-28 east")
}

func TestHeadersGoOnlyToTheConfiguredHost(t *testing.T) {
	t.Parallel()
	var strayRequests, strayKeys atomic.Int32
	other := remote(t, config.TransportHTTP, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		strayRequests.Add(1)
		strayKeys.Add(int32(len(r.Header.Values("X-Key"))))
		w.WriteHeader(http.StatusTeapot)
	}))
	mux, inner := http.NewServeMux(), streamable(nil)()
	mux.Handle("/mcp", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	mux.HandleFunc("/mcp/", func(w http.ResponseWriter, r *http.Request) {
		equal(t, "key", r.Header.Get("X-Key"), "hidden")
		inner.ServeHTTP(w, r)
	})
	mux.Handle("/away", http.RedirectHandler(other.URL+"?ticket=1", http.StatusTemporaryRedirect))
	mux.HandleFunc("GET /sse", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", other.URL)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	s := remote(t, config.TransportAuto, mux)
	s.Headers = map[string]string{"x-key": "hidden", "Accept": "text/plain"}
	equal(t, "echo", call(t, open(t, s), "echo", ""), "{}")

	base := strings.TrimSuffix(s.URL, "/mcp")
	s.URL = base + "/away"
	has(t, outage(t, s), "redirects to "+other.URL+";")
	s.URL = base + "/sse"
	has(t, outage(t, s), "418")
	equal(t, "requests to the other host", strayRequests.Load(), 1)
	equal(t, "keys sent to it", strayKeys.Load(), 0)
}

func TestHTTPOutages(t *testing.T) {
	t.Parallel()
	serve := func(handler http.HandlerFunc) string { return remote(t, config.TransportAuto, handler).URL }
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	urls := map[string]string{
		"put a valid token in headers": serve(func(w http.ResponseWriter, r *http.Request) {
			reply(w, http.StatusUnauthorized, fmt.Sprint("bad ", r.Header.Get("Authorization"), " for ", r.URL, " ", r.URL.Query().Get("key")))
		}),
		"404 Not Found":           serve(http.NotFound),
		"503 Service Unavailable": serve(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }),
		"a web page":              serve(func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, "<html>Sign in</html>") }),
		"no answer within": serve(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}),
		"does not speak https":       strings.Replace(serve(http.NotFound), "http", "https", 1),
		"SSL_CERT_FILE":              untrusted.URL,
		"not an http or https":       "ftp://127.0.0.1/mcp",
		"write it as https://host/p": "http://127.0.0.1:port/mcp",
	}
	check := func(url, want string) {
		s := at(config.TransportAuto, strings.Replace(url, "://", "://hidden-user:hidden-word@", 1)+"?key=hidden-key")
		s.Headers = map[string]string{"Authorization": "Bearer hidden-token"}
		if want == "no answer within" {
			s.Timeout = 100 * time.Millisecond
		}
		line := outage(t, s)
		has(t, line, want)
		if strings.Contains(line, "hidden") || strings.Contains(line, "key=") {
			t.Errorf("a secret shows in %q", line)
		}
	}
	for want, url := range urls {
		check(url, want)
	}
	stopped := httptest.NewServer(http.NotFoundHandler())
	stopped.Close()
	check(stopped.URL, "refused")
}
