package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/lang"
)

// Past these limits a list says "…", and the Valid guard's refusals teach the rest.
const (
	maxListedParameters = 200
	maxListedChoices    = 50
	maxListedDepth      = 6
)

type words struct {
	required, optional, format, oneOf, byDefault     string
	noParameters, call, arguments, result, fails     string
	toolName, placeholders, colon, comma, open, shut string
}

func wordsIn(l lang.Lang) words {
	if l == lang.Chinese {
		return words{
			required: "必填", optional: "可选", format: "格式", oneOf: "取值", byDefault: "默认",
			noParameters: "无参数", call: "调用示例", arguments: "调用参数示例", result: "返回示例", fails: "失败时",
			toolName: "工具名称", placeholders: `{"参数名":"参数值"}`, colon: "：", comma: "，", open: "（", shut: "）",
		}
	}
	return words{
		required: "required", optional: "optional", format: "format", oneOf: "one of", byDefault: "default",
		noParameters: "No parameters", call: "Example call", arguments: "Example call arguments", result: "Example result", fails: "On failure",
		toolName: "TOOL_NAME", placeholders: `{"PARAMETER":"VALUE"}`, colon: ": ", comma: ", ", open: " (", shut: ")",
	}
}

// Describe gives a tool's description for the native tools field, whose schema
// already tells the parameters.
func Describe(t Tool, l lang.Lang) string {
	w := wordsIn(l)
	return lines(Defuse(strings.TrimSpace(t.Description)), w.examples(Native, t))
}

// List gives the tools, in the order given, in the notation of p. It is empty
// for Native and Auto, and when there are no tools.
func List(p Protocol, tools []Tool, l lang.Lang) string {
	if !p.inPrompt() || len(tools) == 0 {
		return ""
	}
	w := wordsIn(l)
	entries := make([]string, len(tools))
	for i, t := range tools {
		entries[i] = w.entry(p, t)
	}
	switch p {
	case XML:
		return "<tool_list>\n" + strings.Join(entries, "\n") + "\n</tool_list>"
	case JSON:
		return "[\n" + strings.Join(entries, ",\n") + "\n]"
	}
	return strings.Join(entries, "\n\n")
}

func (w words) entry(p Protocol, t Tool) string {
	root := schemaOf(t)
	parameters := w.parameters(nil, root, "", []schema{root})
	if p == JSON {
		return w.jsonEntry(t, parameters)
	}
	var rows []string
	for _, one := range parameters {
		rows = append(rows, "- "+one.path+one.about)
	}
	body := lines(Defuse(lines(oneLine(t.Description), cmp.Or(lines(rows...), w.noParameters))), w.examples(p, t))
	switch p {
	case XML:
		return "<tool name=" + quote(t.Name) + ">\n" + body + "\n</tool>"
	case Markdown:
		return "### " + t.Name + "\n" + body
	}
	return t.Name + w.colon + body
}

func (w words) jsonEntry(t Tool, parameters []parameter) string {
	entry, described := emptyObject(), emptyObject()
	for _, one := range parameters {
		described.add(stringValue(one.path), stringValue(strings.TrimSpace(one.about)))
	}
	entry.add(stringValue("name"), stringValue(t.Name))
	entry.add(stringValue("description"), stringValue(oneLine(t.Description)))
	entry.add(stringValue("parameters"), described)
	add := func(key, text string) {
		v, ok := readAll(text)
		if !ok || v.kind != object && v.kind != array {
			v = stringValue(oneLine(text))
		}
		if text != "" {
			entry.add(stringValue(key), v)
		}
	}
	if len(t.ExampleArguments) > 0 {
		add("example_call", Write(JSON, Call{t.Name, t.ExampleArguments}))
	}
	add("example_result", t.ExampleResult)
	add("on_failure", t.Fails)
	return Defuse(string(entry.json()))
}

func (w words) examples(p Protocol, t Tool) string {
	labelled := func(label, text string) string {
		if text == "" {
			return ""
		}
		return label + w.colon + Defuse(text)
	}
	call := labelled(w.arguments, compact(t.ExampleArguments))
	example := Call{t.Name, []byte(Defuse(string(t.ExampleArguments)))}
	switch {
	case call == "":
	case p == Markdown:
		call = w.call + strings.TrimSpace(w.colon) + "\n" + Write(p, example)
	case p == Text:
		call = w.call + w.colon + Write(p, example)
	}
	return lines(call, labelled(w.result, compact([]byte(t.ExampleResult))), labelled(w.fails, oneLine(t.Fails)))
}

type parameter struct{ path, about string }

// parameters appends the properties of s, each followed by those nested in it.
func (w words) parameters(list []parameter, s schema, prefix string, outer []schema) []parameter {
	for _, name := range s.names() {
		if len(list) >= maxListedParameters {
			return append(list[:maxListedParameters], parameter{path: "…"})
		}
		property, path := s.property(name), prefix+name
		list = append(list, parameter{path, w.about(property, s.requires(name))})
		for i := 0; i < maxListedDepth && len(property.names()) == 0 && len(property.items().parts) > 0; i++ {
			property, path = property.items(), path+"[]"
		}
		own := property.first("properties")
		recurs := slices.ContainsFunc(outer, func(o schema) bool { return o.first("properties") == own })
		if !recurs && len(outer) < maxListedDepth {
			list = w.parameters(list, property, path+".", append(outer, property))
		}
	}
	return list
}

func (w words) about(s schema, required bool) string {
	facts := []string{typeName(s, 0), w.optional}
	if required {
		facts[1] = w.required
	}
	if format := cmp.Or(s.first("format").text, s.first("pattern").text, s.items().first("format").text); format != "" {
		facts = append(facts, w.format+" "+format)
	}
	var choices []string
	for _, choice := range append(s.choices(), s.items().choices()...) {
		choices = append(choices, string(choice.json()))
	}
	if len(choices) > maxListedChoices {
		choices = append(choices[:maxListedChoices], "…")
	}
	if len(choices) > 0 {
		facts = append(facts, w.oneOf+" "+strings.Join(choices, "|"))
	}
	for _, bound := range [][2]string{{"minimum", "≥"}, {"maximum", "≤"}} {
		if limit := s.first(bound[0]); limit.kind == literal {
			facts = append(facts, bound[1]+limit.text)
		}
	}
	if usual := s.first("default"); usual.kind != absent && !usual.isNull() {
		facts = append(facts, w.byDefault+" "+string(usual.json()))
	}
	about := w.open + strings.Join(facts, w.comma) + w.shut
	if description := oneLine(s.first("description").text); description != "" {
		about += w.colon + description
	}
	return about
}

func typeName(s schema, depth int) string {
	types := slices.DeleteFunc(s.types(), func(name string) bool { return name == "null" })
	if i := slices.Index(types, "array"); i >= 0 && depth < maxListedDepth {
		if item := typeName(s.items(), depth+1); item != "any" && !strings.Contains(item, "|") {
			types[i] = item + "[]"
		}
	}
	if len(types) == 0 && len(s.names()) > 0 {
		return "object"
	}
	return cmp.Or(strings.Join(types, "|"), "any")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// lines joins the texts that are not empty.
func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}
