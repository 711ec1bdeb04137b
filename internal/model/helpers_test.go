package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

const done = "[DONE]"

var (
	question  = []model.Message{{Role: model.User, Content: "why?"}}
	plain     = model.Request{Messages: question}
	withTools = model.Request{Messages: question, Tools: []model.Tool{{Name: "status"}}}
	stop      = finish("stop")
)

// outcome is all that one Stream gave.
type outcome struct {
	text, reasoning string // since the last retry
	retries         int
	reply           *model.Reply
	err             error
}

func collect(ctx context.Context, c *model.Client, request model.Request) outcome {
	var o outcome
	for part, err := range c.Stream(ctx, request) {
		if part.Retry != nil {
			o = outcome{retries: o.retries + 1}
		}
		o.text += part.Text
		o.reasoning += part.Reasoning
		o.reply, o.err = part.Reply, err
	}
	return o
}

func clientOf(s *modeltest.Server) *model.Client { return model.New(s.Model()).Hurry() }

func clientWithExtra(s *modeltest.Server, extraBody string) *model.Client {
	settings := s.Model()
	settings.ExtraBody = json.RawMessage(extraBody)
	return model.New(settings).Hurry()
}

func ask(t *testing.T, c *model.Client, request model.Request) *model.Reply {
	t.Helper()
	o := collect(t.Context(), c, request)
	if o.err != nil {
		t.Fatal(o.err)
	}
	same(t, "streamed text", strings.TrimSpace(o.text), strings.TrimSpace(o.reply.Message.Content))
	same(t, "streamed reasoning", o.reasoning, o.reply.Reasoning)
	return o.reply
}

func askInVain(t *testing.T, c *model.Client, request model.Request, want model.Fault) model.Error {
	t.Helper()
	o := collect(t.Context(), c, request)
	failed, ok := errors.AsType[*model.Error](o.err)
	if !ok || failed.Fault != want {
		t.Fatalf("got reply %+v and error %#v, want fault %s", o.reply, o.err, want)
	}
	return *failed
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func holds(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q lacks %q", text, want)
	}
}

func raw(body string) modeltest.Response {
	return modeltest.Response{Status: http.StatusOK, Body: body}
}

func frames(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func stream(events ...string) modeltest.Response { return raw(frames(events...)) }

func delta(fields string) string {
	return `{"choices":[{"index":0,"delta":{` + fields + `},"finish_reason":null}]}`
}

func content(escaped string) string { return delta(`"content":"` + escaped + `"`) }

func finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

// piece is a delta of one call; head holds its index and id.
func piece(head, name, arguments string) string {
	quoted, _ := json.Marshal(arguments)
	if head != "" {
		head += ","
	}
	return delta(`"tool_calls":[{` + head + `"function":{"name":"` + name + `","arguments":` + string(quoted) + `}}]`)
}

func errorBody(message string) string {
	quoted, _ := json.Marshal(message)
	return `{"error":{"message":` + string(quoted) + `,"code":null}}`
}
