package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/config"
	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

func TestPassingFailuresAreRetried(t *testing.T) {
	begun := content("wrong")
	for name, failure := range map[string]modeltest.Response{
		"429":                    refusal(429, "too many tokens a minute"),
		"429 on quota":           modeltest.Fail(429, `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota"}}`),
		"408":                    refusal(408, "timeout"),
		"500":                    refusal(500, "oops"),
		"502 page":               modeltest.Fail(502, "<html>Bad Gateway</html>"),
		"full queue":             modeltest.Fail(503, `{"error":"server busy, please try again"}`),
		"broken connection":      {Text: "wrong", Cut: true},
		"broken in a call":       {Calls: []model.Call{{Name: "f", Arguments: `{"a":1}`}}, Cut: true},
		"no finish and no done":  stream(begun, content("")),
		"keep-alives only":       raw(": keep-alive\n\n"),
		"a torn event":           stream(begun, `{"choices":[{"del`, stop, done),
		"torn plain JSON":        raw(`{"choices":[{"mess`),
		"error in a 200":         stream(begun, errorBody("engine died"), done),
		"error after the finish": stream(begun, stop, errorBody("engine died"), done),
		"network_error":          stream(begun, finish("network_error"), done),
		"abort":                  stream(begun, finish("abort"), done),
		"no resources":           stream(begun, finish("insufficient_system_resource"), done),
	} {
		t.Run(name, func(t *testing.T) {
			o := collect(t.Context(), clientOf(modeltest.Script(t, failure, modeltest.Say("right"))), plain)
			if o.err != nil || o.retries != 1 || o.text != "right" || o.reply.Message.Content != "right" || o.reply.Message.Calls != nil {
				t.Errorf("got %+v", o)
			}
			server := modeltest.Script(t, failure)
			askInVain(t, clientOf(server), plain, model.Down)
			same(t, "attempts", len(server.Requests()), 4)
		})
	}
}

func TestEmptyReplyIsRetriedOnce(t *testing.T) {
	for _, empty := range []modeltest.Response{{}, modeltest.Say(" \n"), {Finish: "tool_calls"}, raw(""), raw(`{"choices":[]}`), stream(done)} {
		server := modeltest.Script(t, empty, empty, empty, modeltest.Say("hi"))
		askInVain(t, clientOf(server), plain, model.Empty)
		same(t, "attempts", len(server.Requests()), 2)
		same(t, "content", ask(t, clientOf(server), plain).Message.Content, "hi")
	}
}

func TestRetryAfterBeyondPatienceGivesUpAtOnce(t *testing.T) {
	for after, patience := range map[string]time.Duration{"9": 0, "1.5": time.Second, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): time.Minute} {
		server := modeltest.Script(t, modeltest.Response{Status: 429, RetryAfter: after})
		holds(t, askInVain(t, clientOf(server), model.Request{Messages: question, Patience: patience}, model.Down).Message, "asks for a wait of")
		same(t, "attempts", len(server.Requests()), 1)
	}
}

func TestPatienceNeverInterruptsAnAttempt(t *testing.T) {
	client := clientOf(modeltest.Script(t, refusal(500, "oops"), modeltest.Say("hi")))
	request := model.Request{Messages: question, Patience: time.Nanosecond}
	askInVain(t, client, request, model.Down)
	same(t, "content", ask(t, client, request).Message.Content, "hi")
}

func TestASlowStreamThatBreaksIsTriedAgain(t *testing.T) {
	const patience = 300 * time.Millisecond
	client := clientOf(modeltest.Script(t, modeltest.Response{Text: "h", Cut: true}, modeltest.Say("hi")))
	var last model.Part
	for part, err := range client.Stream(t.Context(), model.Request{Messages: question, Patience: patience}) {
		if err != nil {
			t.Fatal(err)
		}
		if last = part; part.Text == "h" {
			time.Sleep(patience) // stands for a long reply
		}
	}
	same(t, "content", last.Reply.Message.Content, "hi")
}

func TestCancellation(t *testing.T) {
	for name, response := range map[string]modeltest.Response{
		"while reading": {Text: "so", Hang: true},
		"while waiting": {Status: 429, RetryAfter: "3000"},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var last error
		for _, last = range clientOf(modeltest.Script(t, response)).Stream(ctx, model.Request{Messages: question, Patience: time.Hour}) {
			cancel()
		}
		cancel()
		same(t, name, last, context.Canceled)
	}
}

func serveFunc(t *testing.T, handle http.HandlerFunc) config.Model {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return config.Model{BaseURL: server.URL + "/v1", Name: "m", APIKey: "sk-test"}
}

func TestLeavingTheLoopHangsUp(t *testing.T) {
	left := make(chan struct{})
	settings := serveFunc(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, frames(content("so")))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(left)
	})
	for part, err := range model.New(settings).Stream(t.Context(), plain) {
		if err != nil {
			t.Fatal(err)
		}
		same(t, "text", part.Text, "so")
		break
	}
	<-left
}

func TestUnreachableEndpoints(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	client := model.New(config.Model{BaseURL: closed.URL + "?key=query-secret"}).Hurry()
	holds(t, askInVain(t, client, plain, model.Down).Message, "server is running")

	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	server := modeltest.Script(t, modeltest.Say("hi"))
	for fix, settings := range map[string]config.Model{
		"authority":           {BaseURL: untrusted.URL},
		"with http://":        {BaseURL: strings.Replace(server.URL, "http", "https", 1)},
		"ends in /v1":         {BaseURL: strings.TrimSuffix(server.URL, "/v1")},
		"write it like http":  {BaseURL: strings.TrimPrefix(server.URL, "http://")},
		"remove line breaks":  {BaseURL: server.URL, APIKey: "a\nb"},
		"is not a mapping":    {BaseURL: server.URL, ExtraBody: []byte("[1]")},
		"has no valid base_u": {},
	} {
		holds(t, askInVain(t, model.New(settings), plain, model.Rejected).Message, fix)
	}
}

func TestBaseURLAsPeopleTypeIt(t *testing.T) {
	settings := serveFunc(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, frames(content(r.RequestURI), done)) })
	base := settings.BaseURL
	for suffix, query := range map[string]string{"": "", "/": "", " ": "", "/chat/completions": "", "/?api-version=1": "?api-version=1"} {
		settings.BaseURL = base + suffix
		same(t, suffix, ask(t, model.New(settings), plain).Message.Content, "/v1/chat/completions"+query)
	}
}

func TestOnlyConfiguredCredentialsAreSent(t *testing.T) {
	server := modeltest.Script(t, modeltest.Say("hi"))
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "from-env")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Env: from-env")
	ask(t, clientOf(server), plain)
	settings := server.Model()
	settings.APIKey, settings.Headers = "sk-test", map[string]string{"x-team": "data"}
	ask(t, model.New(settings), plain)

	bare, keyed := server.Requests()[0].Header, server.Requests()[1].Header
	if bare["Authorization"] != nil || strings.Contains(fmt.Sprint(bare, keyed), "from-env") {
		t.Errorf("sent %v and %v", bare, keyed)
	}
	same(t, "headers", []string{keyed.Get("Authorization"), keyed.Get("X-Team")}, []string{"Bearer sk-test", "data"})
}

func TestRedirectsStayOnTheHost(t *testing.T) {
	other := modeltest.Script(t, modeltest.Say("hi"))
	away := serveFunc(t, http.RedirectHandler(other.URL+"/chat/completions", http.StatusTemporaryRedirect).ServeHTTP)
	holds(t, askInVain(t, model.New(away), plain, model.Rejected).Message, other.URL)
	same(t, "requests to the other host", len(other.Requests()), 0)

	moved := serveFunc(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/new" {
			http.Redirect(w, r, "/new", http.StatusPermanentRedirect)
			return
		}
		fmt.Fprint(w, frames(content(r.Header.Get("Authorization")), done))
	})
	same(t, "key on the same host", ask(t, model.New(moved), plain).Message.Content, "Bearer sk-test")
}

func TestConnectionsAreReused(t *testing.T) {
	const runs = 50
	var waves [2]sync.WaitGroup
	waves[0].Add(runs)
	waves[1].Add(runs)
	client := clientOf(modeltest.Serve(t, func(r modeltest.Request) modeltest.Response {
		waves[r.Number/runs].Done()
		waves[r.Number/runs].Wait() // so that each run needs a connection of its own
		return modeltest.Say("hi")
	}))
	var connections sync.Map
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(c httptrace.GotConnInfo) { connections.Store(c.Conn, true) }})
	errs := make([]error, runs)
	for range waves {
		var wave sync.WaitGroup
		for i := range runs {
			wave.Go(func() { errs[i] = errors.Join(errs[i], collect(ctx, client, plain).err) })
		}
		wave.Wait()
	}
	same(t, "errors", errors.Join(errs...), nil)
	count := 0
	for range connections.Range {
		count++
	}
	// A busy machine may make the client give up on the odd one.
	if count > runs*3/2 {
		t.Errorf("two waves of %d runs used %d connections", runs, count)
	}
}
