package model

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// vendorFields gathers the fields of a message or call that only its endpoint understands.
type vendorFields map[string]*vendorField

type vendorField struct {
	last   gjson.Result
	pieces []byte // of a string, still escaped; or of a list, without its brackets
}

// add joins the pieces of a model's thinking; of any other field the latest value counts.
func (v *vendorFields) add(name string, value gjson.Result) {
	if *v == nil {
		*v = vendorFields{}
	}
	field := (*v)[name]
	if field == nil {
		field = &vendorField{last: value}
		(*v)[name] = field
	}
	if isBlankValue(value) {
		return
	}
	thinking := strings.HasPrefix(name, "reasoning") || strings.HasPrefix(name, "thinking")
	sealed := name == "encrypted_content" && value.Raw != field.last.Raw
	if !thinking && !sealed || value.Type != field.last.Type || value.IsArray() != field.last.IsArray() {
		field.pieces = field.pieces[:0]
	}
	field.last = value
	if !value.IsArray() {
		field.pieces = append(field.pieces, escapedText(value)...)
		return
	}
	for _, item := range value.Array() {
		if len(field.pieces) > 0 {
			field.pieces = append(field.pieces, ',')
		}
		field.pieces = append(field.pieces, item.Raw...)
	}
}

func (v vendorFields) fields() fields {
	if len(v) == 0 {
		return nil
	}
	out := make(fields, len(v))
	for name, field := range v {
		raw := field.last.Raw
		switch {
		case field.last.Type == gjson.String:
			raw = quote(unescape(string(field.pieces)))
		case field.last.IsArray():
			raw = "[" + string(field.pieces) + "]"
		}
		// In the form that encoding/json writes, so that a stored message reads back equal.
		if value, err := json.Marshal(json.RawMessage(strings.ToValidUTF8(raw, "\ufffd"))); err == nil {
			out[strings.ToValidUTF8(name, "\ufffd")] = value
		}
	}
	return out
}
