package toolcall

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

type kind int

const (
	absent  kind = iota
	literal      // a number, true, false or null
	str
	array
	object
)

// value is JSON that keeps the order of its members, and as much as was read of
// a broken text.
type value struct {
	kind  kind
	text  string   // a string's content or a literal's spelling
	raw   string   // a string as written, if that was valid JSON
	keys  []*value // an object's keys, one for each item
	items []*value
	whole bool // read to its end
}

var nothing = &value{}

func stringValue(text string) *value { return &value{kind: str, text: text, whole: true} }

func emptyObject() *value { return &value{kind: object, whole: true} }

func (v *value) add(key, item *value) {
	v.keys, v.items = append(v.keys, key), append(v.items, item)
}

// get gives the member under the first of keys that v has, or nothing.
func (v *value) get(keys ...string) *value {
	for _, key := range keys {
		if i := slices.IndexFunc(v.keys, func(k *value) bool { return k.text == key }); i >= 0 {
			return v.items[i]
		}
	}
	return nothing
}

func (v *value) isNull() bool { return v.kind == literal && v.text == "null" }

func (v *value) json() json.RawMessage { return v.appendJSON(nil) }

func (v *value) appendJSON(out []byte) []byte {
	switch {
	case v.kind == literal:
		return append(out, v.text...)
	case v.kind == str && v.raw != "":
		return append(out, v.raw...)
	case v.kind == str:
		return append(out, quote(v.text)...)
	}
	brackets := "[]"
	if v.kind == object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range v.items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == object {
			out = append(v.keys[i].appendJSON(out), ':')
		}
		out = item.appendJSON(out)
	}
	return append(out, brackets[1])
}

// quote writes a JSON string with <, > and & as they are.
func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// compact drops the spacing from JSON, and leaves any other text as it is.
func compact(text []byte) string {
	var out bytes.Buffer
	if json.Compact(&out, text) != nil {
		return strings.TrimSpace(string(text))
	}
	return out.String()
}
