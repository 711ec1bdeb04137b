package model_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

// sent reads a path in the last request.
func sent(s *modeltest.Server, path string) string {
	requests := s.Requests()
	return gjson.GetBytes(requests[len(requests)-1].Body, path).Raw
}

// picky refuses, with message, every request for which refuses is true.
func picky(t *testing.T, message string, refuses func(body gjson.Result) bool) *modeltest.Server {
	return modeltest.Serve(t, func(r modeltest.Request) modeltest.Response {
		if refuses(gjson.ParseBytes(r.Body)) {
			return refusal(400, message)
		}
		return modeltest.Say("hi")
	})
}

func afterCall(m model.Message) model.Request {
	return model.Request{Messages: []model.Message{question[0], m, {Role: model.ToolRole, CallID: "a", Content: "ok"}}}
}

func TestRequestIsMinimal(t *testing.T) {
	server := modeltest.Script(t, modeltest.Say("hi"))
	ask(t, clientOf(server), plain)
	same(t, "body", strings.TrimSpace(sent(server, "@this")),
		`{"messages":[{"content":"why?","role":"user"}],"model":"scripted","stream":true,"stream_options":{"include_usage":true}}`)
}

func TestExtraBodyWins(t *testing.T) {
	server := modeltest.Script(t, modeltest.Say("hi"))
	for extra, want := range map[string]string{
		`{}`: `{"max_tokens":9,"stream_options":{"include_usage":true}}`,
		`{"max_tokens":5,"stream_options":null,"thinking":{"type":"disabled"}}`: `{"max_tokens":5,"thinking":{"type":"disabled"}}`,
		`{"max_completion_tokens":5,"stream":false,"temperature":0}`:            `{"max_completion_tokens":5,"temperature":0}`,
		`{"max_tokens":null,"stream_options":null,"tool_choice":"auto"}`:        `{}`,
	} {
		ask(t, clientWithExtra(server, extra), model.Request{Messages: question, MaxTokens: 9})
		same(t, extra, sent(server, "{max_tokens,max_completion_tokens,stream_options,thinking,temperature,tool_choice}"), want)
	}
}

func TestRefusedFieldsAreDropped(t *testing.T) {
	for _, c := range []struct {
		field, message, left string
		requests             int // for two questions
	}{
		{"max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", `["max_completion_tokens","stream_options"]`, 3},
		{"max_*", "max_tokens and max_completion_tokens are not supported", `["stream_options"]`, 4},
		{"max_tokens", "Range of max_tokens should be [1, 8]", `["stream_options"]`, 4},
		{"stream_options", `Unknown name "stream_options": Cannot find field.`, `["max_tokens"]`, 3},
	} {
		server := picky(t, c.message, func(body gjson.Result) bool { return body.Get(c.field).Exists() })
		client := clientOf(server)
		for range 2 {
			ask(t, client, model.Request{Messages: question, MaxTokens: 9})
		}
		same(t, c.message, sent(server, `@keys.#(%"*_*")#`), c.left)
		same(t, "requests after "+c.message, len(server.Requests()), c.requests)
	}

	fastAPI := modeltest.Fail(422, `{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs are not permitted","input":"prompt is too long"}]}`)
	server := modeltest.Script(t, fastAPI, modeltest.Say("hi"))
	ask(t, clientOf(server), plain)
	same(t, "stream_options", sent(server, "stream_options"), "")
}

func TestMendingEnds(t *testing.T) {
	server := modeltest.Script(t, refusal(400, "stream_options max_tokens max_completion_tokens reasoning_content missing"))
	askInVain(t, clientOf(server), model.Request{Messages: question, MaxTokens: 9}, model.Rejected)
	same(t, "requests", len(server.Requests()), 5)
}

func TestHistoryIsMadeAcceptable(t *testing.T) {
	server := modeltest.Script(t, modeltest.Say("hi"))
	history := []model.Message{
		{Role: model.System, Content: "a"},
		{Role: model.System, Content: "b"},
		{Role: model.Assistant, Calls: []model.Call{{ID: "1", Name: "f", Arguments: `{"x": 1}`}, {ID: "2", Name: "f", Arguments: `{"x`}, {ID: "3", Name: "f"}}},
		{Role: model.ToolRole, CallID: "1"},
		{Role: model.System, Content: "reminder"},
	}
	before, _ := json.Marshal(history)
	ask(t, clientOf(server), model.Request{Messages: history})
	same(t, "roles", sent(server, "messages.#.role"), `["system","assistant","tool","user"]`)
	same(t, "contents", sent(server, "messages.#.content"), `["a\n\nb","","","reminder"]`)
	same(t, "arguments", sent(server, "messages.1.tool_calls.#.function.arguments"), `["{\"x\": 1}","{}","{}"]`)
	same(t, "call id", sent(server, "messages.2.tool_call_id"), `"1"`)
	after, _ := json.Marshal(history)
	same(t, "the caller's history", string(after), string(before))
}

func TestVendorFieldsGoBackToTheirModelOnly(t *testing.T) {
	const signature = `{"google":{"thought_signature":"c2ln"}}`
	server := modeltest.Script(t, stream(
		delta(`"role":"assistant","reasoning_content":"","reasoning":"a<","refusal":null,"reasoning_details":[{"n": 1}]`),
		delta(`"reasoning_content":null,"reasoning":"b","encrypted_content":"xy","reasoning_details":[{"n":2}]`),
		delta(`"encrypted_content":"z"`),
		piece(`"id":"a","extra_content":`+signature, "f", "{}"), done))
	client := clientOf(server)
	reply := ask(t, client, plain)

	stored, _ := json.Marshal(reply)
	var restored *model.Reply
	if err := json.Unmarshal(stored, &restored); err != nil {
		t.Fatal(err)
	}
	same(t, "after a round trip", restored, reply)

	ask(t, clientOf(server), afterCall(restored.Message))
	const vendor = "messages.1.[reasoning_content,reasoning,encrypted_content,reasoning_details,tool_calls.0.extra_content]"
	same(t, "replayed", sent(server, vendor), `["","a\u003cb","xyz",[{"n":1},{"n":2}],`+signature+`]`)

	other := server.Model()
	other.Name = "other"
	ask(t, model.New(other), afterCall(restored.Message))
	same(t, "sent to another model", sent(server, vendor), "[]")
}

func TestVendorFieldsAreMended(t *testing.T) {
	const reasoning, signature = "messages.1.reasoning_content", "messages.1.tool_calls.0.extra_content.google.thought_signature"
	lacks := func(path string) func(gjson.Result) bool {
		return func(body gjson.Result) bool { return body.Get(path).Str == "" }
	}
	hasOld := func(path string) func(gjson.Result) bool {
		return func(body gjson.Result) bool { return body.Get(path).Str == "old" }
	}
	for _, c := range []struct {
		message  string
		own      bool
		refuses  func(gjson.Result) bool
		requests int // for two questions
	}{
		{"The `reasoning_content` in the thinking mode must be passed back to the API.", false, lacks(reasoning), 3},
		{"thinking is enabled but reasoning_content is missing in assistant tool call message at index 1", false, lacks(reasoning), 3},
		{"Function call is missing a thought_signature", false, lacks(signature), 3},
		{"The reasoning_content is an intermediate result and will not be included in the context", true, hasOld(reasoning), 3},
		{"Corrupted thought signature.", true, hasOld(signature), 4},
	} {
		server := picky(t, c.message, c.refuses)
		client := clientWithExtra(server, `{"thinking":{"type":"enabled"}}`)
		m := model.Message{
			Role: model.Assistant, Vendor: map[string]json.RawMessage{"reasoning_content": []byte(`"old"`)},
			Calls: []model.Call{{ID: "a", Name: "f", Vendor: map[string]json.RawMessage{"extra_content": []byte(`{"google":{"thought_signature":"old"}}`)}}},
		}
		if c.own {
			m.From = client.ID()
		}
		for range 2 {
			ask(t, client, afterCall(m))
		}
		same(t, c.message, len(server.Requests()), c.requests)
	}
}

func TestToolNamesAreAliased(t *testing.T) {
	long := strings.Repeat("n", 100)
	names := []string{"a.b", "a/b", "a_b", "5ire", "查询", "日志", long + "1", long + "2", "fine-name"}
	acceptable := regexp.MustCompile(`^[a-zA-Z_][\w-]{0,63}$`)
	server := modeltest.Serve(t, func(r modeltest.Request) (response modeltest.Response) {
		for _, name := range r.Tools {
			if !acceptable.MatchString(name) {
				return refusal(400, "bad name "+name)
			}
			response.Calls = append(response.Calls, model.Call{Name: name})
		}
		return response
	})
	request := model.Request{Messages: question}
	for _, name := range names {
		request.Tools = append(request.Tools, model.Tool{Name: name})
	}
	message := ask(t, clientOf(server), request).Message
	var called []string
	for _, call := range message.Calls {
		called = append(called, call.Name)
	}
	same(t, "names", called, slices.Sorted(slices.Values(names)))
	offered := sent(server, "tools.#.function.name")
	holds(t, offered, `"a_b","fine-name"`)

	slices.Reverse(request.Tools)
	request.Messages = afterCall(message).Messages
	ask(t, clientOf(server), request)
	same(t, "tools given in another order", sent(server, "tools.#.function.name"), offered)
	same(t, "names in the history", sent(server, "messages.1.tool_calls.#.function.name"), offered)
}

func TestSchemasAreSimplified(t *testing.T) {
	const anything = `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"}]}`
	server := modeltest.Script(t, modeltest.Say("hi"))
	onWire := func(schema string) string {
		ask(t, clientOf(server), model.Request{Messages: question, Tools: []model.Tool{{Name: "f", Schema: []byte(schema)}}})
		return sent(server, "tools.0.function.parameters")
	}
	for _, c := range [][2]string{
		{`{"type":"string","title":"T","description":"Day","pattern":"^\\d{8}$","default":"x"}`, `{"type":"string","description":"Day (pattern: ^\\d{8}$; default: x)"}`},
		{`{"const":"x"}`, `{"type":"string","enum":["x"]}`},
		{`{"type":"integer","enum":[1,2],"minimum":1}`, `{"type":"integer","description":"(one of: 1, 2)","minimum":1}`},
		{`{"type":["string","null"]}`, `{"type":"string"}`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}`, `{"type":"string"}`},
		{`{"type":"string","anyOf":[{"format":"date"},{"format":"time"}]}`, `{"type":"string"}`},
		{`{"oneOf":[{"const":"a"},{"const":"b"}]}`, `{"type":"string","enum":["a","b"]}`},
		{`{"type":["string","array"],"items":{"type":"string"}}`, `{"anyOf":[{"type":"string"},{"type":"array","items":{"type":"string"}}]}`},
		{`{"type":"array"}`, `{"type":"array","items":` + anything + `}`},
		{`{"type":"object","additionalProperties":{"type":"string"}}`, `{"type":"object"}`},
		{`{"$ref":"#/$defs/a.b~1c","description":"Mine"}`, `{"type":"object","description":"Mine","properties":{"next":{"type":"object"}}}`},
		{`{"allOf":[{"properties":{"z":{}},"required":["z","gone"]},{"properties":{"const":true}}]}`, `{"type":"object","properties":{"z":{},"const":{}},"required":["z"]}`},
		{`{"$ref":"other.json#/a"}`, `{}`},
	} {
		defs := `"$defs":{"a.b/c":{"type":"object","description":"Theirs","properties":{"next":{"$ref":"#/$defs/a.b~1c"}}}}`
		same(t, c[0], onWire(`{"$schema":"x",`+defs+`,"properties":{"z":`+c[0]+`,"a":{}},"required":["z"]}`),
			`{"type":"object","properties":{"z":`+c[1]+`,"a":{}},"required":["z"]}`)
	}
	for _, schema := range []string{"", "true", "{", `{"type":"object"}`} {
		same(t, schema, onWire(schema), `{"type":"object","properties":{}}`)
	}
	same(t, "alternatives at the top", onWire(`{"oneOf":[{"properties":{"b":{}},"required":["b"]},{"properties":{"a":{}}}]}`),
		`{"type":"object","properties":{"b":{},"a":{}}}`)

	doubling := `{"$ref":"#/$defs/x","$defs":{`
	for name := "x"; len(name) < 40; name += "x" {
		next := `{"$ref":"#/$defs/` + name + `x"}`
		doubling += `"` + name + `":{"properties":{"l":` + next + `,"r":` + next + `}},`
	}
	if size := len(onWire(doubling + `"end":{}}}`)); size < 1000 || size > 200_000 {
		t.Errorf("a schema that doubles 39 times took %d bytes", size)
	}
}
