package toolcall

import (
	"slices"
	"strings"
)

// maxSchemaParts bounds the schemas merged into one, as they may refer to each other.
const maxSchemaParts = 128

// schema is a place in a tool's JSON Schema, with its references and
// alternatives followed. It describes; checking is the Valid guard's job.
type schema struct {
	root  *value
	parts []schemaPart
}

type schemaPart struct {
	*value
	alternative bool // reached through anyOf or oneOf
}

func schemaOf(t Tool) schema {
	root, ok := readAll(string(t.Schema))
	if !ok {
		root = nothing
	}
	return schema{root: root}.at(root)
}

func (s schema) at(nodes ...*value) schema {
	place := schema{root: s.root}
	add := func(alternative bool, found ...*value) {
		for _, node := range found {
			if node.kind == object && len(place.parts) < maxSchemaParts && !place.has(node) {
				place.parts = append(place.parts, schemaPart{node, alternative})
			}
		}
	}
	add(false, nodes...)
	for i := 0; i < len(place.parts); i++ {
		part := place.parts[i]
		add(part.alternative, s.resolve(part.get("$ref").text))
		add(part.alternative, part.get("allOf").items...)
		branches := slices.DeleteFunc(slices.Clone(part.get("anyOf", "oneOf").items), isNullSchema)
		add(part.alternative || len(branches) > 1, branches...)
		add(true, part.get("anyOf", "oneOf").items...)
	}
	return place
}

func isNullSchema(node *value) bool { return node.get("type").text == "null" }

func (s schema) has(node *value) bool {
	return slices.ContainsFunc(s.parts, func(part schemaPart) bool { return part.value == node })
}

func (s schema) resolve(ref string) *value {
	pointer, local := strings.CutPrefix(ref, "#")
	if !local {
		return nothing
	}
	node := s.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		node = node.get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
	}
	return node
}

// all gives every value of a keyword.
func (s schema) all(keyword string) []*value {
	var found []*value
	for _, part := range s.parts {
		if v := part.get(keyword); v.kind != absent {
			found = append(found, v)
		}
	}
	return found
}

func (s schema) first(keyword string) *value { return append(s.all(keyword), nothing)[0] }

func (s schema) items() schema { return s.at(s.all("items")...) }

func (s schema) property(name string) schema {
	var nodes []*value
	for _, properties := range s.all("properties") {
		nodes = append(nodes, properties.get(name))
	}
	return s.at(nodes...)
}

// names gives the properties in the order in which they are written.
func (s schema) names() []string {
	var keys []*value
	for _, properties := range s.all("properties") {
		keys = append(keys, properties.keys...)
	}
	return distinctTexts(keys)
}

func (s schema) requires(name string) bool {
	return slices.ContainsFunc(s.parts, func(part schemaPart) bool {
		return !part.alternative && slices.Contains(distinctTexts(part.get("required").items), name)
	})
}

func (s schema) types() []string {
	var names []*value
	for _, t := range s.all("type") {
		names = append(append(names, t), t.items...)
	}
	return distinctTexts(names)
}

func (s schema) choices() []*value {
	choices := s.all("const")
	for _, enum := range s.all("enum") {
		choices = append(choices, enum.items...)
	}
	return choices
}

// typed gives the value that text stands for here, for dialects that write all values bare.
func (s schema) typed(text string) *value {
	v, ok := readAll(text)
	types := s.types()
	isChoice := slices.ContainsFunc(s.choices(), func(c *value) bool { return c.kind == str && c.text == text })
	switch {
	case !ok || v.kind == str || isChoice:
	case v.isNull() && slices.Contains(types, "null"), !slices.Contains(types, "string"):
		return v
	case v.kind == array && slices.Contains(types, "array"), v.kind == object && slices.Contains(types, "object"):
		return v
	}
	return stringValue(text)
}

func distinctTexts(values []*value) []string {
	var texts []string
	seen := map[string]bool{}
	for _, v := range values {
		if v.kind == str && !seen[v.text] {
			seen[v.text] = true
			texts = append(texts, v.text)
		}
	}
	return texts
}
