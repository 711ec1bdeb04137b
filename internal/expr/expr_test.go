package expr_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/expr"
)

var (
	known = []string{"a", "missing"}
	vars  = expr.Vars{"a": expr.Decode(`{"id":12345678901234567890,"text":"[x](y) <b>","list":[1,2],"\ufffdmarkdown":"**"}`)}
)

func TestEval(t *testing.T) {
	for source, want := range map[string]string{
		"$a.id":         "12345678901234567890",
		"$a.text":       `"[x](y) <b>"`,
		"$a.list[]":     "[1,2]",
		"empty":         "null",
		"$missing.x":    "null",
		"[env, $ENV]":   "[{},{}]",
		"nan":           "null",
		"$a.text.x":     "$a.text.x: expected an object",
		"range(1e9)":    "range(1e9): gives more than 100000 values",
		`error("stop")`: `error("stop"): error: stop`,
	} {
		e, err := expr.Compile(source, known)
		if err != nil {
			t.Fatal(err)
		}
		if value, err := e.Eval(nil, vars); err == nil && expr.Encode(value) != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %v, %v; want %s", source, value, err, want)
		}
	}
}

func TestUsesAndHolds(t *testing.T) {
	e, err := expr.Compile("$a.list[] as $own | select($own == 2) | $a", known)
	if err != nil || !slices.Equal(e.Uses(), []string{"a"}) {
		t.Fatal(e, err)
	}
	for source, want := range map[string]bool{"$a": true, "$a.list": true, "0": true, `""`: true, "false": false, "$missing": false, "empty": false} {
		e, _ := expr.Compile(source, known)
		if holds, err := e.Holds(vars); holds != want || err != nil {
			t.Errorf("%s holds: %v, %v", source, holds, err)
		}
	}
}

var templates = []struct{ source, plain, markdown string }{
	{`**\($a.text)** (\($missing))`, "**[x](y) <b>** ()", `**\[x]\(y) \<b>** (—)`},
	{`\(")" + "\("(" | length)") \($a.id)`, ")1 12345678901234567890", ")1 12345678901234567890"},
	{"\\($a.list\n| map(. + 1))", "[2,3]", "1. 2\n2. 3"},
	{`\("a b" | quote("b"))`, "> a **b**", "> a **b**"},
	{`\($a | del(.id, .text, .list) | .[])`, "**", `\*\*`},
}

func TestTemplate(t *testing.T) {
	for _, c := range templates {
		template, err := expr.CompileTemplate(c.source, known)
		if err != nil {
			t.Fatal(err)
		}
		plain, _ := template.Plain(vars)
		if markdown, err := template.Markdown(vars); plain != c.plain || markdown != c.markdown || err != nil {
			t.Errorf("%s gives %q and %q, %v", c.source, plain, markdown, err)
		}
	}
}

func FuzzCompileTemplate(f *testing.F) {
	for _, c := range templates {
		f.Add(c.source)
	}
	f.Add(`\() \(# ) \(def f: 1;)`)
	f.Fuzz(func(t *testing.T, source string) {
		template, err := expr.CompileTemplate(source, known)
		if (template == nil) == (err == nil) {
			t.Fatalf("got %v and %v", template, err)
		}
		if strings.Contains(source, `\(`) {
			return
		}
		if text, err := template.Markdown(nil); text != strings.TrimSpace(source) || err != nil {
			t.Fatalf("text with no jq became %q, %v", text, err)
		}
	})
}
