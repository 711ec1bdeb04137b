package toolcall_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/toolcall"
)

func TestProblems(t *testing.T) {
	for _, c := range []struct{ reply, says, attempted string }{
		{`<tool_call>{"name": "read_log", "arguments": {"path": "a`, "cut off", "read_log"},
		{`<tool_use><name>read_l`, "cut off", ""},
		{`【read_log】{"path": ?}`, "malformed", "read_log"},
		{`<tool_call>{"arguments": {}}</tool_call>`, "names no tool", ""},
		{`<tool_response>ok</tool_response>`, "result yourself", ""},
		{`<think>【list_projects】{}`, "unfinished thinking", "list_projects"},
		{strings.Repeat("{“", 1<<14), "cut off", ""},
		{"a" + strings.Repeat("{“", 1<<14), "tangled", ""},
		{strings.Repeat("a", 16<<20+1), "too long", ""},
	} {
		if r := toolcall.Parse(c.reply, tools); !strings.Contains(r.Problem, c.says) || r.Attempted != c.attempted {
			t.Errorf("%.80q: problem %q about %q", c.reply, r.Problem, r.Attempted)
		}
	}
}

func TestBareValuesTakeTheirTypesFromTheSchema(t *testing.T) {
	r := toolcall.Parse("<function=read_log><parameter=path>1.10</parameter><parameter=limit>9007199254740993</parameter></function>", tools)
	if want := `{"path":"1.10","limit":9007199254740993}`; len(r.Calls) != 1 || string(r.Calls[0].Arguments) != want {
		t.Errorf("got %q, want %s", r, want)
	}
}

func TestArguments(t *testing.T) {
	for raw, want := range map[string]string{
		``: `{}`, `null`: `{}`, `""`: `{}`,
		`{"b": 1.50, "a": "<"}`:    `{"b":1.50,"a":"<"}`,
		`"{\"a\": 1}"`:             `{"a":1}`,
		`{'a'：None，}`:              `{"a":null}`,
		"```json\n{\"a\": 1}\n```": `{"a":1}`,
		`{}{"a": 1}`:               `{"a":1}`,
		`{"a": 1}{"a": 1}`:         `{"a":1}`,
		`{"a": 1}}`:                `{"a":1}`,
		`{"a": 1}{"a": 2}`:         "", `{"a": 1}, "b": 2}`: "", `{"a": 1}, "b`: "",
		`{"a": "b`: "", `{"a": 1`: "", `{"a": "b"`: "", `{`: "", `"{\"a\": 1"`: "", `[1]`: "", `yesterday`: "",
	} {
		if got, err := toolcall.Arguments(raw); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("Arguments(%q) = %s, %v; want %s", raw, got, err, want)
		}
	}
}

func TestFirstObject(t *testing.T) {
	for reply, want := range map[string]string{
		"Sure, {id} is:\n```json\n{'a': 1,}\n```\n{\"a\": 2}": `{"a":1}`,
		`<think>{"a": 0}</think>{"a": 1}`:                     `{"a":1}`,
		"{\"a\": 0} no\n</think>\n{\"a\": 1}":                 `{"a":1}`,
		"{\"a\": \"x\n</think>\n{\"a\": 1}":                   `{"a":1}`,
		`{"a": "</think>"}`:                                   `{"a":"</think>"}`,
		`{"a": 1} <think>{"a": 0}</think>`:                    `{"a":1}`,
		`[{"a": 1}]`:                                          `{"a":1}`,
		`<think>{"a": 0}`:                                     "",
		`{"a": {"b": 1}, "c": "d`:                             "",
		`{"a": ?, "b": {"c": 1}}`:                             "",
		`none`:                                                "",
	} {
		if got, ok := toolcall.FirstObject(reply); string(got) != want || ok != (want != "") {
			t.Errorf("FirstObject(%q) = %s, %v; want %s", reply, got, ok, want)
		}
	}
}

func TestStreamShowsThinkingAsItComes(t *testing.T) {
	stream := toolcall.NewStream(nil)
	for _, step := range [][2]string{{"\n<thi", ""}, {"nk>\na <", "a "}, {" b\xe5", "< b"}, {"\xa5\xbd</th", "好"}, {"ink>answer", ""}, {"<think>more", ""}} {
		if got := stream.Write(step[0]); got != step[1] {
			t.Errorf("Write(%q) = %q, want %q", step[0], got, step[1])
		}
	}
}

func TestParseProtocol(t *testing.T) {
	for name, want := range map[string]toolcall.Protocol{"": toolcall.Auto, "XML": toolcall.XML, "native": toolcall.Native} {
		if got, err := toolcall.ParseProtocol(name); got != want || err != nil {
			t.Errorf("ParseProtocol(%q) = %q, %v", name, got, err)
		}
	}
	if _, err := toolcall.ParseProtocol("markdwn"); err == nil || !strings.Contains(err.Error(), `"markdown"`) {
		t.Errorf("error = %v", err)
	}
}

// BenchmarkRepeats shows that a model stuck in a loop costs the same per byte at any length.
func BenchmarkRepeats(b *testing.B) {
	for i, unit := range []string{
		"plain words. ", "{", `x{"a":`, "{“", "<", "a <tool_use> b ", "a <think> ", "`", "`` ` ", "```a\n", "```\n// ", "【", "a</tool_call>\n",
		`【list_projects】{}`, "<tool_call>", "read_log(\n", "<name>", "a <tool_result>b ", "{a:?}", "```a\nb\n```\n", "\n",
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			reply := "x\n" + strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%d/%dKiB", i, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(reply)))
				for b.Loop() {
					toolcall.Parse(reply, tools)
					toolcall.FirstObject(reply)
					toolcall.Defuse(reply)
				}
			})
		}
	}
}
