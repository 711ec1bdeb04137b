package model_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

func TestOddStreamsGiveTheSameText(t *testing.T) {
	a, b := content("he"), content("llo")
	whole := `{"choices":[{"message":{"role":"assistant","content":"hello"},"finish_reason":"stop"}]}`
	for name, body := range map[string]string{
		"empty choices first":       frames(`{"id":"","choices":[],"prompt_filter_results":[{}]}`, a, b, stop, done),
		"chunks with no delta":      frames(a, `{"choices":[{"content_filter_results":{}}]}`, b, stop, `{"choices":[{"finish_reason":null}]}`, done),
		"nulls and odd types":       frames(`{"id":7,"error":null,"usage":null,"choices":null}`, delta(`"content":null,"tool_calls":null`), a, b, stop, done),
		"no finish reason":          frames(a, b, done),
		"no done":                   frames(a, b, stop),
		"blank finish reasons":      frames(a, finish(""), b, done),
		"tool_calls with none":      frames(a, b, delta(`"tool_calls":[]`), finish("tool_calls"), done),
		"keep-alives":               "\n\n: keep-alive\n\ndata:\n\n" + frames(a, "ping", b, stop, done),
		"CRLF and a BOM":            "\ufeff" + strings.ReplaceAll(frames(a, b, stop, done), "\n", "\r\n"),
		"no blank lines or spaces":  "data:" + a + "\ndata:" + b + "\ndata:[DONE]",
		"an event on two lines":     "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hello\"}}]}\n\n" + frames(done),
		"content in parts":          frames(delta(`"content":[{"type":"text","text":"he"},{"type":"text","text":"llo"}]`), done),
		"a second choice":           frames(a, `{"choices":[{"index":1,"delta":{"content":"no"}}]}`, b, done),
		"the message once more":     frames(a, b, whole, done),
		"torn usage":                frames(a, b, stop) + `data: {"choices":[],"usa`,
		"plain JSON":                whole,
		"plain JSON after blanks":   "\n\n\n" + whole,
		"plain JSON after comments": ": keep-alive\n\n" + whole,
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.Script(t, raw(body))
			reply := ask(t, clientOf(server), plain)
			same(t, "content", reply.Message.Content, "hello")
			same(t, "calls", len(reply.Message.Calls), 0)
			same(t, "requests", len(server.Requests()), 1)
		})
	}
}

func TestCallsAreAssembled(t *testing.T) {
	const i0, i1, a0, b0, b1 = `"index":0`, `"index":1`, `"index":0,"id":"a"`, `"index":0,"id":"b"`, `"index":1,"id":"b"`
	const x, y = `{"x":1}`, `{"y":2}`
	for _, c := range []struct {
		name   string
		events []string
		want   string // id name arguments; "?" is a made-up id
	}{
		{"interleaved", []string{piece(a0, "f", ""), piece(b1, "g", `{"y"`), piece(i0, "", x), piece(i1, "", ":2}")}, `a f {"x":1}|b g {"y":2}`},
		{"index always 0", []string{piece(a0, "f", x), piece(b0, "f", `{"y"`), piece(i0, "", ":2}")}, `a f {"x":1}|b f {"y":2}`},
		{"no index", []string{piece(`"id":"a"`, "f", `{"x"`), piece("", "", ":1}"), piece(`"id":"b"`, "g", y)}, `a f {"x":1}|b g {"y":2}`},
		{"no index or id", []string{piece("", "f", `{"x"`), piece("", "", ":1}"), piece("", "f", ""), piece("", "", y), piece("", "g", "")}, `? f {"x":1}|? f {"y":2}|? g {}`},
		{"index 0 and blank ids", []string{piece(i0+`,"id":""`, "f", x), piece(i0+`,"id":""`, "f", y), piece(i0, "g", y)}, `? f {"x":1}|? f {"y":2}|? g {"y":2}`},
		{"blank id later", []string{piece(a0, "f", `{"x"`), piece(i0+`,"id":""`, "", ":1}")}, `a f {"x":1}`},
		{"id late", []string{piece(i0, "f", `{"x"`), piece(a0, "", ":1}")}, `a f {"x":1}`},
		{"id and name repeated", []string{piece(a0, "f", `{"x"`), piece(a0, "f", ":1}"), piece(a0, "f", "")}, `a f {"x":1}`},
		{"name repeated", []string{piece(a0, "f", `{"x":`), piece(i0, "f", "{}"), piece(i0, "f", "}"), piece(i0, "f", "")}, `a f {"x":{}}`},
		{"name in pieces", []string{piece(a0, "get_", ""), piece(i0, "log", ""), piece(i0, "", x)}, `a get_log {"x":1}`},
		{"an id for each piece", []string{piece(a0, "f", `{"x"`), piece(b0, "", ":1}")}, `a f {"x":1}`},
		{"one id for two calls", []string{piece(a0, "f", x), piece(i1+`,"id":"a"`, "f", y)}, `a f {"x":1}|? f {"y":2}`},
		{"Kimi's ids", []string{piece(`"id":"functions.f:0"`, "f", x)}, `functions.f:0 f {"x":1}`},
		{"cumulative", []string{piece(a0, "f", `{"x`), piece(i0, "", `{"x":`), piece(i0, "", x)}, `a f {"x":1}`},
		{"pieces, then the whole", []string{piece(a0, "f", `{"x`), piece(i0, "", `":1}`), piece(a0, "f", x)}, `a f {"x":1}`},
		{"a placeholder first", []string{piece(a0, "f", "{}"), piece(i0, "f", x)}, `a f {"x":1}`},
		{"an object", []string{delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":{"x":"<\n"}}}]`)}, `a f {"x":"<\n"}`},
		{"function_call", []string{delta(`"function_call":{"name":"f"}`), delta(`"function_call":{"arguments":"{}"}`)}, `? f {}`},
		{"no arguments", []string{piece(a0, "f", "")}, `a f {}`},
		{"no arguments, cut", []string{piece(a0, "f", ""), finish("length")}, `a f `},
		{"cut-off value", []string{piece(a0, "f", `{"id":"ODS_P`), finish("tool_calls")}, `a f {"id":"ODS_P`},
		{"cut after an inner object", []string{piece(a0, "f", `{"not":`), piece(i0, "", x)}, `a f {"not":{"x":1}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := modeltest.Script(t, stream(append(c.events, stop, done)...))
			var got []string
			ids := map[string]bool{}
			for _, call := range ask(t, clientOf(server), withTools).Message.Calls {
				ids[call.ID] = true
				if strings.HasPrefix(call.ID, "call_") {
					call.ID = "?"
				}
				got = append(got, call.ID+" "+call.Name+" "+call.Arguments)
			}
			same(t, "calls", strings.Join(got, "|"), c.want)
			same(t, "distinct ids", len(ids), len(got))
		})
	}
}

func TestTextSplitAtAnyByte(t *testing.T) {
	// JSON escapes are the only units that no server can split.
	units := []string{"a", `\n`, `\ud83d`, `\uDE00`, `\\`, "u", "d", "8", "3", "d", `\"`}
	for _, b := range []byte("失败é😀") {
		units = append(units, string([]byte{b}))
	}
	const want = "a\n😀\\ud83d\"失败é😀"
	splits := [][]string{units}
	for i := range units {
		splits = append(splits, []string{strings.Join(units[:i], ""), strings.Join(units[i:], "")})
	}
	for _, pieces := range splits {
		var events []string
		for _, p := range pieces {
			events = append(events, delta(`"content":"`+p+`","reasoning_content":"`+p+`","tool_calls":[{"id":"a","function":{"name":"f","arguments":"`+p+`"}}]`))
		}
		reply := ask(t, clientOf(modeltest.Script(t, stream(append(events, done)...))), plain)
		var replayed string
		if err := json.Unmarshal(reply.Message.Vendor["reasoning_content"], &replayed); err != nil {
			t.Fatal(err)
		}
		same(t, "texts", []string{reply.Message.Content, reply.Reasoning, reply.Message.Calls[0].Arguments, replayed}, []string{want, want, want, want})
	}
}

func TestReasoningAlone(t *testing.T) {
	for _, fields := range []string{
		`"reasoning":"42"`, `"reasoning_content":"42"`, `"reasoning":"42","reasoning_content":"42"`, `"reasoning_content":"","reasoning":"42"`,
		`"content":[{"type":"thinking","thinking":[{"type":"text","text":"42"}]}]`,
	} {
		reply := ask(t, clientOf(modeltest.Script(t, stream(delta(fields), content(`\n`), stop, done))), plain)
		same(t, fields, []string{reply.Reasoning, reply.Message.Content}, []string{"42", ""})
	}
}

func TestCutReply(t *testing.T) {
	for _, text := range []string{"so far", ""} {
		reply := ask(t, clientOf(modeltest.Script(t, modeltest.Response{Text: text, Finish: "length"})), plain)
		same(t, "cut", reply.Cut, true)
		same(t, "content", reply.Message.Content, text)
	}
}

func TestUsage(t *testing.T) {
	usage := func(fields string) string { return `{"choices":[],"usage":{` + fields + `}}` }
	const counts = `"prompt_tokens":90,"completion_tokens":7`
	for name, events := range map[string][]string{
		"last chunk":     {stop, usage(counts + `,"prompt_tokens_details":{"cached_tokens":64}`)},
		"DeepSeek":       {stop, usage(counts + `,"prompt_cache_hit_tokens":64`)},
		"in the choice":  {`{"choices":[{"delta":{},"finish_reason":"stop","usage":{` + counts + `,"cached_tokens":64}}]}`},
		"running totals": {usage(`"prompt_tokens":90,"completion_tokens":3,"cached_tokens":64`), usage(counts), stop, usage(`"prompt_tokens":0`)},
	} {
		server := modeltest.Script(t, raw(frames(content("hi"))+frames(events...)+frames(done)))
		same(t, name, ask(t, clientOf(server), plain).Usage, model.Usage{Input: 90, Output: 7, Cached: 64})
	}

	text := strings.Repeat("word ", 100)
	got := ask(t, clientOf(modeltest.Script(t, modeltest.Say(text+text))), model.Request{Messages: []model.Message{{Role: model.User, Content: text}}}).Usage
	if got.Input < 100 || got.Input > 130 || got.Output < 200 || got.Output > 230 {
		t.Errorf("estimated %+v for 100 words in and 200 out", got)
	}
}

func TestFinishedStreamNeedNotClose(t *testing.T) {
	for name, response := range map[string]modeltest.Response{
		"silent after done":   {Body: frames(content("hi"), done), Hang: true},
		"silent after finish": {Body: frames(content("hi"), stop), Hang: true},
		"broken after finish": {Body: frames(content("hi"), stop), Cut: true},
	} {
		response.Status = http.StatusOK
		client := clientOf(modeltest.Script(t, response))
		client.WaitForUsage(time.Millisecond)
		same(t, name, ask(t, client, plain).Message.Content, "hi")
	}
}

func TestReplySizeIsBounded(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	for name, body := range map[string]string{
		"many chunks": strings.Repeat(frames(content(megabyte)), 9),
		"one line":    "data: " + strings.Repeat(megabyte, 9),
		"one event":   strings.Repeat("data: "+megabyte+"\n", 9),
		"plain JSON":  content(strings.Repeat(megabyte, 9)),
		"calls":       strings.Repeat(frames(piece("", "f", "{}"), piece("", "g", "{}")), 600),
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.Script(t, raw(body))
			holds(t, askInVain(t, clientOf(server), plain, model.Down).Message, "size limit")
			same(t, "requests", len(server.Requests()), 1)
		})
	}
}

func BenchmarkStream(b *testing.B) {
	const chunks = 2000
	event := `{"id":"chatcmpl-0123456789abcdef","object":"chat.completion.chunk","created":1755000000,"model":"some-model",` +
		`"system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":{"content":"内存 word"},"logprobs":null,"finish_reason":null}]}`
	client := clientOf(modeltest.Script(b, raw(strings.Repeat(frames(event), chunks)+frames(stop, done))))
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range client.Stream(b.Context(), plain) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*chunks), "ns/chunk")
}
