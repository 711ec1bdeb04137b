package pack_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/plumb-agent/plumb/internal/pack"
)

const sound = `id: s
asks: ['where is {who}']
inputs:
  who: {pattern: 'u\d+'}
steps:
  - id: first
    tool: find
    with: {name: $who}
  - id: second
    tool: show
    when: $first.ok == "yes"
example: {results: {first: 1}}
answer: It is \($second).
`

func expectMessage(t *testing.T, err error, place, fix string) {
	t.Helper()
	if message := fmt.Sprint(err); !strings.HasPrefix(message, place) || !strings.Contains(message, fix) || strings.Contains(message, "\n") {
		t.Errorf("got %q, want one line at %s with %q", message, place, fix)
	}
}

func TestScenarioMistakes(t *testing.T) {
	for _, c := range []struct {
		right, wrong string
		line         int
		fix          string
	}{
		{"id: s\n", "about: x\n", 1, "has no id; add"},
		{"asks:", "ask:", 2, `did you mean "asks"`},
		{"['where is {who}']", "where is it", 2, "must be a list"},
		{"{who}'", "{woh}'", 2, `did you mean "who"`},
		{"  who: {pattern: 'u\\d+'}", "  - who", 3, "one key for each input"},
		{"  who:", "  my-who:", 4, "use letters, digits and _"},
		{`'u\d+'`, `'u(?=x)'`, 4, "RE2"},
		{`{pattern: 'u\d+'}`, "{type: number}", 4, "use string or date"},
		{`{pattern: 'u\d+'}`, "{layout: YYYY}", 4, `add "type: date"`},
		{"{pattern:", "{type: date, pattern:", 4, "remove the pattern"},
		{`{pattern: 'u\d+'}`, "{optional: sometimes}", 4, "true or false"},
		{"id: first", "id: who", 6, "is taken"},
		{"    tool: find\n", "", 6, "names no tool; add"},
		{"with:", "args:", 8, "use one of: after"},
		{"$who}", "$woh}", 8, `did you mean "who"`},
		{"$who}", "'${who}'}", 8, "with no braces"},
		{"$who}", "'{{who}}'}", 8, "write $who"},
		{"$who}", "{who}}", 8, "write $who"},
		{"$who}", "$item}", 8, "$item is not defined here"},
		{"$who}", "$second.x}", 6, "first → second → first"},
		{`== "yes"`, `= "yes"`, 11, "compare with =="},
		{`"yes"`, `'yes'`, 11, "double quotes"},
		{`"yes"`, `“yes”`, 11, "double quotes"},
		{`"yes"`, `yes`, 11, `write "yes" if it is text`},
		{`"yes"`, `"yes" && $who`, 11, "write and, or"},
		{"$first.ok", "first.ok", 11, "write $first"},
		{"$first.ok", ".ok", 11, "$step.field"},
		{"$first.ok", "$first.状态", 11, `.["名称"]`},
		{`when: $first.ok == "yes"`, "after: [frist]", 11, `did you mean "first"`},
		{`when: $first.ok == "yes"`, "after: second", 9, "second → second"},
		{`when: $first.ok == "yes"`, "clarify: {when: $second}", 11, "needs an input"},
		{`when: $first.ok == "yes"`, "clarify: {input: who}", 11, "needs a when"},
		{"{first: 1}", "{frist: 1}", 12, `did you mean "first"`},
		{"example: {results: {first: 1}}", "mode: free", 12, "use runbook or guided"},
		{`\($second)`, `\($second`, 13, `closed by ")"`},
		{`\($second)`, `\($secnod)`, 13, `did you mean "second"`},
		{`\($second)`, `{second.name}`, 13, `write \($second.name)`},
		{`It is \($second).`, `"It is \($second)."`, 13, "single quotes"},
		{`It is \($second).`, `{cn: x}`, 13, "use zh or en"},
		{`It is \($second).`, `[{when: $first}]`, 13, "has no text"},
	} {
		_, err := tryLoad(scenario(strings.Replace(sound, c.right, c.wrong, 1)))
		expectMessage(t, err, fmt.Sprintf("p0/scenarios/s.yaml:%d: ", c.line), c.fix)
	}
	err := load(t, scenario(sound)).Scenario("s").CheckTools([]string{"find", "shows"})
	expectMessage(t, err, "p0/scenarios/s.yaml:10: ", `did you mean "shows"`)
}

func TestFolderMistakes(t *testing.T) {
	for _, c := range []struct {
		files      folder
		place, fix string
	}{
		{folder{"pack.yaml": "role: x"}, "p0/pack.yaml:1: ", `add the line "format: 1"`},
		{folder{"pack.yaml": "future: x\nformat: 2"}, "p0/pack.yaml:2: ", "upgrade plumb"},
		{folder{"pack.yaml": "format: 1\nextends: base"}, "p0/pack.yaml:2: ", "list it first"},
		{folder{"pack.yaml": "format: 1\nprompt:\n  rol: x"}, "p0/pack.yaml:3: ", `did you mean "role"`},
		{folder{"pack.yaml": "format: 1\nprompt:\n  role: Be {text}"}, "p0/pack.yaml:3: ", `write \($text)`},
		{folder{"pack.yaml": "format: 1\ntools:\n  t: {tool_time: 30}"}, "p0/pack.yaml:3: ", "such as 30s"},
		{folder{"scenario/s.yaml": sound}, "read pack p0: ", "rename it to scenarios"},
		{folder{"scenarios/s.yaml.txt": sound}, "p0/scenarios/s.yaml.txt: ", "rename it"},
		{folder{"scenarios/a.yaml": sound, "scenarios/b.yaml": sound}, "p0/scenarios/b.yaml:1: ", "also used by scenarios/a.yaml"},
		{scenario("id: s"), "p0/scenarios/s.yaml:1: ", "give it steps"},
	} {
		_, err := tryLoad(c.files)
		expectMessage(t, err, c.place, c.fix)
	}
	_, err := pack.Read("empty", fstest.MapFS{})
	expectMessage(t, err, "empty has no pack.yaml", "plumb init")
}
