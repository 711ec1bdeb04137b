package model

import (
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/config"
)

func TestRetryAfterHeaders(t *testing.T) {
	now := time.Date(2025, 8, 12, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		millis, after string
		want          time.Duration
	}{
		{"250", "9", 250 * time.Millisecond},
		{"soon", "1.5", 1500 * time.Millisecond},
		{"", "Tue, 12 Aug 2025 00:00:07 GMT", 7 * time.Second},
		{"", "Mon, 11 Aug 2025 00:00:07 GMT", 0},
		{"", "1e300", maxRetryAfter},
		{"-1", "NaN", 0},
	} {
		if got := retryAfter(http.Header{"Retry-After-Ms": {c.millis}, "Retry-After": {c.after}}, now); got != c.want {
			t.Errorf("%q, %q: got %s, want %s", c.millis, c.after, got, c.want)
		}
	}
}

func TestWaits(t *testing.T) {
	client := New(config.Model{})
	for _, c := range []struct {
		failed      failure
		least, most time.Duration // for all retries together
	}{
		{failure{}, 700 * time.Millisecond, 1400 * time.Millisecond},
		{failure{throttled: true}, 2 * time.Second, 4 * time.Second},
		{failure{retryAfter: 2 * time.Second}, 6 * time.Second, 7 * time.Second},
	} {
		var total time.Duration
		for attempt := 1; attempt < maxAttempts; attempt++ {
			total += client.wait(&c.failed, attempt)
		}
		if total < c.least || total > c.most {
			t.Errorf("%+v waits %s", c.failed, total)
		}
	}
}

func FuzzReceive(f *testing.F) {
	f.Add(`data: {"choices":[{"delta":{"content":"a\ud83d","reasoning":"r","x":[1]}}]}` + "\n\n" + `data: {"choices":[{"delta":{"content":"\ude00"}}]}` + "\ndata: [DONE]")
	f.Add(`{"choices":[{"message":{"tool_calls":[{"index":0,"id":"a","k":{},"function":{"name":"f","arguments":"{}"}},{"function":{"arguments":{"a":1}}}]}}],"usage":{"prompt_tokens":1}}`)
	f.Add(`error: {"code":400,"message":"maximum context length is 5","detail":[{"loc":[1]}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		client := New(config.Model{})
		d := client.draft(Request{})
		var shown strings.Builder
		r := receiver{got: &assembly{}, hangUp: func() {}, grace: time.Hour, emit: func(p Part) bool {
			shown.WriteString(p.Text)
			return true
		}}
		if r.receive(&http.Response{Body: io.NopCloser(strings.NewReader(body))}) != nil {
			if message := client.report(classify(readComplaint(body), d)).Message; strings.ContainsAny(message, "\n\r\x1b") {
				t.Errorf("unsafe message %q", message)
			}
			return
		}
		reply := r.got.reply(d.names)
		if strings.TrimSpace(shown.String()) != strings.TrimSpace(reply.Message.Content) {
			t.Errorf("showed %q of %q", shown.String(), reply.Message.Content)
		}
		stored, _ := json.Marshal(reply)
		var restored *Reply
		if err := json.Unmarshal(stored, &restored); err != nil || !reflect.DeepEqual(restored, reply) {
			t.Errorf("%+v came back as %+v (%v)", reply, restored, err)
		}
		reply.Message.From = client.ID()
		if _, err := client.draft(Request{Messages: []Message{reply.Message}}).encode(); err != nil {
			t.Error(err)
		}
	})
}

func FuzzSimplify(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/$defs/a"},"b":{"type":["array","object"],"enum":[1,"x"]}},"$defs":{"a":{"anyOf":[{"$ref":"#"},{"const":1}]}},"required":["a"]}`)
	f.Fuzz(func(t *testing.T, schema string) {
		var top struct {
			Type       string
			Properties map[string]struct {
				Type         string
				Items, AnyOf json.RawMessage
			}
		}
		out := simplify([]byte(schema))
		if err := json.Unmarshal(out, &top); err != nil || top.Type != "object" || top.Properties == nil {
			t.Fatalf("%s: %v", out, err)
		}
		for _, p := range top.Properties {
			if p.Type != "" && p.AnyOf != nil || p.Type == "array" && p.Items == nil {
				t.Errorf("an endpoint would refuse %s", out)
			}
		}
	})
}
