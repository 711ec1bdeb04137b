package yamlfile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

type step struct {
	ID   string        `yaml:"id"`
	Wait time.Duration `yaml:"wait"`
}

type document struct {
	Name  string `yaml:"name"`
	Count int    `yaml:"count"`
	On    bool   `yaml:"on"`
	Steps []step `yaml:"steps"`
	With  JSON   `yaml:"with"`
	Rest  Later  `yaml:"rest"`
}

func read(text string) (doc document, err error) {
	root, err := Parse("f", []byte(text))
	if err == nil {
		err = root.Decode(&doc)
	}
	return doc, err
}

func TestSpellingsOfOneFile(t *testing.T) {
	want := document{Name: "0012😀//", Count: 2, Steps: []step{{"a", time.Second}}}
	const plain = "name: 0012😀//\ncount: 2\nsteps:\n- id: a\n  wait: 1s\n"
	for _, text := range []string{
		plain, "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"), "---\n" + plain + "---\n",
		"rest: [&a {id: a}, &b {id: b, wait: 1s}]\nname: 0012😀//\ncount: 2.0\nsteps: [{<<: [*a, *b]}]",
		"\uFEFF\t{\n\t\"name\":\t\"0012\\ud83d\\ude00\\//\", // note\n\t\"count\":2, /* a\nb */ \"steps\": [{\"id\": \"a\", \"wait\": \"1s\"},],\n}\n\t",
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"steps:\n- id: a\n  wiat: 1s":             `f:3: unknown key "wiat"; did you mean "wait"?`,
		"rest: &a {x: 1}\nsteps: [{<<: *a}]":      `f:1: unknown key "x"`,
		"/* a\nb */ {\n\"nam\": 1}":               `f:3: unknown key "nam"`,
		"steps: [{wait: 5}]":                      "f:1: wait must be a time with its unit",
		"steps: a":                                "f:1: steps must be a list",
		"steps: [a]":                              "f:1: each item of steps must hold keys and values",
		"count: 1.5":                              "f:1: count must be a whole number",
		"on: maybe":                               "f:1: on must be true or false",
		"name: {task}":                            "f:1: name must be one piece of text",
		"name: {{task}}":                          "f:1: a key must be plain text",
		"{name:a}":                                `f:1: the key "name" runs into its value`,
		"rest:\n  a: 1\n  a: 2":                   `f:3: the key "a" is on line 2 too`,
		"name: a\n---\nname: b":                   "f:3: a second document",
		"rest:\n\ta: 1":                           "f:2: not valid YAML",
		"name: \xc8\xce\xce\xf1":                  "save it as UTF-8",
		"```yaml\nname: a\n```":                   "f:1: this line is a Markdown fence",
		"on: true\nname:\u00a0a\ncount: 1":        "f:2: this line has a no-break",
		"rest: &a [*a]":                           "f:1: this alias is inside",
		"rest: {<<: a}":                           "f:1: << must name keys and values",
		bomb:                                      "aliases repeat more than",
		"name: " + strings.Repeat("a", MaxSize+1): "f: larger than 32 MiB",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestJSONKeepsOrderAndSpelling(t *testing.T) {
	doc, err := read(`{rest: &a {m: 1}, with: {z: 0012, d: 2025-08-12, n: 1.10, s: "1", b: True, x: ~, l: [<a>], <<: *a}}`)
	if want := `{"z":"0012","d":"2025-08-12","n":1.10,"s":"1","b":true,"x":null,"l":["<a>"],"m":1}`; string(doc.With) != want {
		t.Errorf("got %s, %v; want %s", doc.With, err, want)
	}
}

func TestPlacesAndRewrite(t *testing.T) {
	root, err := Parse("f", []byte("name: &a '1'\ncount: *a\nother:\n  - 1\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := []string{root.Key("count").Place(), root.Key("other").Items()[0].Place(), root.Key("other").Key("absent").Place()}
	if got = append(got, root.Keys()...); !reflect.DeepEqual(got, []string{"f:2", "f:4", "f:3", "name", "count", "other"}) {
		t.Errorf("got %q", got)
	}
	var doc document
	if err = root.Rewrite(func(s string) (string, error) { return s + "0", nil }); err == nil {
		err = root.DecodeKnown(&doc)
	}
	if err != nil || doc.Name != "10" || doc.Count != 10 {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("rest: &a {b: [1, 0x2, .inf, !!bool x]}\nwith: {<<: *a, c: *a}")
	f.Add(`{"with": {"a": "\u00e9",}} // x`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := read(text)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error %q has no place", err)
		}
		if doc.With != nil && !json.Valid(doc.With) {
			t.Errorf("%s is not JSON", doc.With)
		}
	})
}
