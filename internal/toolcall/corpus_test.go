package toolcall_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/plumb-agent/plumb/internal/guard"
	"github.com/plumb-agent/plumb/internal/toolcall"
)

const runSchema = `{"type":"object","properties":{"taskId":{"type":"string"},"date":{"type":"string"}},"required":["taskId","date"]}`

var tools = []toolcall.Tool{
	{Name: "query_task_status", Schema: []byte(runSchema)},
	{Name: "fetch_task_error_log", Schema: []byte(runSchema)},
	{Name: "search_knowledge", Schema: []byte(`{"type":"object","properties":{"query":{"type":"string"}},"required":["query"]}`)},
	{Name: "list_projects", Schema: []byte(`{"type":"object"}`)},
	{Name: "read_log", Schema: []byte(`{"type":"object","required":["path"],"$defs":{"path":{"type":"string"}},"properties":{
		"path":{"$ref":"#/$defs/path"},"limit":{"type":"integer"},"tail":{"type":"boolean"},"lines":{"type":"array","items":{"type":"integer"}}}}`)},
}

type sample struct {
	ID, Kind, Reply, Expect string
	Calls                   []toolcall.Call
	Text                    *string
}

func corpus(t testing.TB) []sample {
	var samples []sample
	for _, path := range []string{"testdata/tool-calls.jsonl", "testdata/dialects.jsonl"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var s sample
			if err := json.Unmarshal(line, &s); err != nil {
				t.Fatal(err)
			}
			samples = append(samples, s)
		}
	}
	return samples
}

// outcome judges a reading as the agent does.
func outcome(r toolcall.Reading) (string, []toolcall.Call) {
	if r.Problem != "" {
		return "reprompt", nil
	}
	if len(r.Calls) == 0 {
		return "answer", nil
	}
	var valid []toolcall.Call
	for _, c := range r.Calls {
		i := slices.IndexFunc(tools, func(t toolcall.Tool) bool { return t.Name == c.Name })
		if i < 0 {
			return "reprompt", nil
		}
		arguments, err := guard.Validate(tools[i].Schema, c.Arguments)
		if err != nil {
			return "reprompt", nil
		}
		valid = append(valid, toolcall.Call{Name: c.Name, Arguments: arguments})
	}
	return "calls", valid
}

func sameCalls(a, b []toolcall.Call) bool {
	return slices.EqualFunc(a, b, func(x, y toolcall.Call) bool {
		var left, right any
		return x.Name == y.Name && json.Unmarshal(x.Arguments, &left) == nil && json.Unmarshal(y.Arguments, &right) == nil &&
			reflect.DeepEqual(left, right)
	})
}

func TestCorpus(t *testing.T) {
	for _, s := range corpus(t) {
		t.Run(s.ID+"-"+s.Kind, func(t *testing.T) {
			r := toolcall.Parse(s.Reply, tools)
			if got, calls := outcome(r); got != s.Expect || !sameCalls(calls, s.Calls) {
				t.Fatalf("%q\ngot %s %q\nwant %s %s", s.Reply, got, r, s.Expect, s.Calls)
			}
			if s.Text != nil && r.Text != *s.Text {
				t.Errorf("text = %q, want %q", r.Text, *s.Text)
			}
			if s.Text == nil && s.Expect == "answer" && r.Thinking == "" && r.Text != s.Reply {
				t.Errorf("the answer was changed to %q", r.Text)
			}
			if s.Text == nil && s.Expect == "calls" && strings.ContainsAny(r.Text, "<{`【") {
				t.Errorf("markup is left in %q", r.Text)
			}
		})
	}
}

func TestCutRepliesGiveOnlyWholeCalls(t *testing.T) {
	for _, s := range corpus(t) {
		// These have prefixes that are, byte for byte, other whole replies: thinking
		// with no opener before its closer, and a bare value up to its own closing tag.
		if s.Expect != "calls" || strings.HasPrefix(s.Kind, "think-opener-missing") || s.Kind == "glm-own-closer-in-value" {
			continue
		}
		whole := toolcall.Parse(s.Reply, tools)
		for cut := range len(s.Reply) {
			r := toolcall.Parse(s.Reply[:cut], tools)
			if !sameCalls(r.Calls, whole.Calls[:min(len(r.Calls), len(whole.Calls))]) {
				t.Errorf("%s: %q gave %s", s.Kind, s.Reply[:cut], r.Calls)
				break
			}
			if r.Problem == "" && len(r.Calls) == 0 && strings.Contains(r.Text, `"taskId"`) && !strings.HasPrefix(r.Text, "`<") {
				t.Errorf("%s: a cut-off call is the answer: %q", s.Kind, r.Text)
				break
			}
		}
	}
}

func TestStreamIsTheSameAtEverySplit(t *testing.T) {
	for _, s := range corpus(t) {
		want := toolcall.Parse(s.Reply, tools)
		whole := toolcall.NewStream(tools).Write(s.Reply)
		check := func(chunks ...string) {
			stream, shown := toolcall.NewStream(tools), ""
			for _, chunk := range chunks {
				piece := stream.Write(chunk)
				if !utf8.ValidString(piece) {
					t.Fatalf("%s: showed part of a rune: %q", s.ID, piece)
				}
				shown += piece
			}
			if got := stream.Reading(); shown != whole || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: split as %q\nshowed %q and read %q", s.ID, chunks, shown, got)
			}
		}
		var single []string
		for i := range len(s.Reply) {
			check(s.Reply[:i], s.Reply[i:])
			single = append(single, s.Reply[i:i+1])
		}
		check(single...)
		if strings.HasPrefix(s.Reply, "<think>") && strings.TrimSpace(whole) != want.Thinking {
			t.Errorf("%s: showed %q, but the thinking is %q", s.ID, whole, want.Thinking)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range corpus(f) {
		f.Add(s.Reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		r := toolcall.Parse(reply, tools)
		if r.Problem != "" && len(r.Calls) > 0 {
			t.Errorf("both calls and a problem: %q", r)
		}
		var objects []json.RawMessage
		for _, c := range r.Calls {
			if objects = append(objects, c.Arguments); c.Name == "" {
				t.Error("a call has no name")
			}
		}
		if arguments, err := toolcall.Arguments(reply); err == nil {
			objects = append(objects, arguments)
		}
		if first, ok := toolcall.FirstObject(reply); ok {
			objects = append(objects, first)
		}
		for _, object := range objects {
			if !json.Valid(object) || object[0] != '{' {
				t.Errorf("not a JSON object: %s", object)
			}
		}
		if result := toolcall.Result("x", reply); strings.Count(result, "</tool_use_result>") != 1 {
			t.Errorf("data closes its own result: %s", result)
		}
	})
}
