package toolbox

import (
	"bufio"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func resultOf(structured string, blocks ...string) string {
	for i, b := range blocks {
		if !strings.HasPrefix(b, `{"type"`) {
			blocks[i] = `{"type":"text","text":` + quote(b) + `}`
		}
	}
	if structured != "" {
		structured = `,"structuredContent":` + structured
	}
	return `{"content":[` + strings.Join(blocks, ",") + `]` + structured + `}`
}

const image = `{"type":"image","mimeType":"image/png","data":"aGVsbG8gd29ybGQ="}`

var results = map[string]struct{ raw, want string }{
	"nothing":              {`{}`, ""},
	"text as it is":        {resultOf("", "  line 1\nline 2\n"), "  line 1\nline 2\n"},
	"text that is JSON":    {resultOf("", "{\n \"z\": 9007199254740993,\n \"a\": 1.50\n}"), `{"z":9007199254740993,"a":1.50}`},
	"escapes":              {resultOf("", `["\u4efb\ud83d\ude00\u003c", "\\u4efb\u0022\u001b\ud83d"]`), `["任😀<","\\u4efb\u0022\u001b\ud83d"]`},
	"several texts":        {resultOf("", "found:", `{ "a": 1 }`), "found:\n{\"a\":1}"},
	"several objects":      {resultOf("", `{"a": 1}`, `{"a": 2}`), `[{"a":1},{"a":2}]`},
	"only structured":      {resultOf(`{"z":1,"a":2}`), `{"z":1,"a":2}`},
	"structured scalar":    {resultOf(`false`), `false`},
	"null structured":      {resultOf(`null`, "done"), "done"},
	"empty structured":     {resultOf(`{}`, "done"), "done"},
	"a copy":               {resultOf(`{"z":1,"a":2}`, `{ "a": 2, "z": 1 }`), `{"z":1,"a":2}`},
	"not quite a copy":     {resultOf(`{"id":9007199254740993}`, `{"id":9007199254740992}`), `{"id":9007199254740993,"_text":{"id":9007199254740992}}`},
	"a wrapped text":       {resultOf(`{"result":"{\"a\": 1}"}`, `{"a": 1}`), `{"a":1}`},
	"a wrapped list":       {resultOf(`{"result":[{"a":1},"b"]}`, `{"a": 1}`, "b"), `{"result":[{"a":1},"b"]}`},
	"one field as text":    {resultOf(`{"status":"failed"}`, "failed"), `{"status":"failed"}`},
	"more in the text":     {resultOf(`{"rows":3}`, `{"rows":3}`, "cut at 3 rows"), `{"rows":3,"_text":"cut at 3 rows"}`},
	"text beside a list":   {resultOf(`[1]`, "partial"), `{"result":[1],"_text":"partial"}`},
	"the key is taken":     {resultOf(`{"_text":1}`, "partial"), `{"result":{"_text":1},"_text":"partial"}`},
	"an image":             {resultOf("", "chart:", image), "chart:\n[image: image/png, 11 bytes, not shown]"},
	"an image twice":       {resultOf(`{"content":[`+image+`]}`, image), `{"content":[{"type":"image","mimeType":"image/png","data":"[image: image/png, 11 bytes, not shown]"}]}`},
	"a text resource":      {resultOf("", `{"type":"resource","resource":{"uri":"log:1","text":"oom"}}`), "oom"},
	"a binary resource":    {resultOf("", `{"type":"resource","resource":{"uri":"log:1","blob":"AAAA"}}`), "[resource: log:1, 3 bytes, not shown]"},
	"a link":               {resultOf("", `{"type":"resource_link","name":"log","uri":"log:1"}`), "[resource_link: log, log:1]"},
	"a kind of tomorrow's": {resultOf("", "see", `{"type":"hologram"}`), "see\n[hologram: not shown]"},
}

func TestResultIsOneCopy(t *testing.T) {
	t.Parallel()
	b := open(t, child("scripted", ""))
	for name, c := range results {
		equal(t, name, call(t, b, "raw", c.raw), c.want)
	}
	fails(t.Context(), t, b, "raw", `{"isError":true}`, Reported, "gave no reason")
	fails(t.Context(), t, b, "raw", `{"isError":true,"structuredContent":{"code":7}}`, Reported, `{"code":7}`)
	fails(t.Context(), t, b, "raw", `{"content":7}`, Lost, "not a tool result")
}

func FuzzResult(f *testing.F) {
	for _, c := range results {
		f.Add(c.raw, "a note")
	}
	f.Fuzz(func(t *testing.T, data, text string) {
		_, _ = render([]byte(data))
		want, ok := parse(data)
		if !ok || !utf8.ValidString(data) {
			return
		}
		structured := compact([]byte(data))
		if got, _ := parse(structured); !reflect.DeepEqual(got, want) {
			t.Fatalf("compact changed %s into %s", data, structured)
		}
		if merged := merge(structured, []string{text}); !json.Valid([]byte(merged)) && merged != text {
			t.Fatalf("%s and %q became %s", structured, text, merged)
		}
	})
}

func FuzzOutput(f *testing.F) {
	r := request{ID: []byte("1")}
	f.Add("banner\r\n\n" + `{"level":"info"}`)
	f.Add("\uFEFF" + r.refuse(1, "no") + "\n..." + r.text("a"))
	f.Fuzz(func(t *testing.T, junk string) {
		output := junk + "\n" + r.text("last")
		lines := bufio.NewScanner(iotest.OneByteReader(strings.NewReader(output)))
		lines.Buffer(nil, maxMessage)
		lines.Split(splitLines())
		var seen strings.Builder
		found := false
		for lines.Scan() {
			seen.Write(lines.Bytes())
			found = messageIn(lines.Bytes()) != nil
		}
		equal(t, "lines put together", seen.String(), output)
		equal(t, "the message after the junk is found", found, true)
	})
}
