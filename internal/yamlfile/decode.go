package yamlfile

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/plumb-agent/plumb/internal/suggest"
)

// Decode fills target, and refuses a key that target has no field for.
// An absent Node leaves target as it is.
func (n Node) Decode(target any) error { return n.decode(target, true) }

// DecodeKnown is Decode for text pasted from other programs: it ignores unknown keys.
func (n Node) DecodeKnown(target any) error { return n.decode(target, false) }

func (n Node) decode(target any, strict bool) error {
	if !n.Present() {
		return nil
	}
	// Our own check goes first: the library's messages name Go types and show values.
	if err := n.fits(reflect.TypeOf(target), cmp.Or(keyName(n.key), "this"), strict); err != nil {
		return err
	}
	if err := n.node.Decode(target); err != nil {
		at, message := n.locate(err)
		return at.Errorf("%s", message)
	}
	return nil
}

var (
	unmarshalerType = reflect.TypeFor[yaml.Unmarshaler]()
	durationType    = reflect.TypeFor[time.Duration]()
)

func (n Node) fits(t reflect.Type, name string, strict bool) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !n.Present() || t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(unmarshalerType) {
		return nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if !n.IsMap() {
			return n.Errorf("%s must hold keys and values, as in {key: value}", name)
		}
		return n.keysFit(t, strict)
	case reflect.Slice:
		if !n.IsList() {
			return n.Errorf("%s must be a list, as in [a, b]", name)
		}
		for _, item := range n.Items() {
			if err := item.fits(t.Elem(), "each item of "+name, strict); err != nil {
				return err
			}
		}
	default:
		value := reflect.New(t)
		if n.node.Decode(value.Interface()) != nil || n.cutShort(value.Elem()) {
			return n.Errorf("%s must be %s", name, describe(t))
		}
	}
	return nil
}

// cutShort reports whether the library dropped a fraction to make decoded a whole number.
func (n Node) cutShort(decoded reflect.Value) bool {
	var exact float64
	return decoded.CanInt() && n.node.ShortTag() == "!!float" && n.node.Decode(&exact) == nil && exact != float64(decoded.Int())
}

// UnknownKey is the error for a key of n that is not one of known.
func (n Node) UnknownKey(key string, known []string) error {
	if name := keyName(key); name != key {
		return n.Key(key).Errorf("the key %q runs into its value; write a plain colon and a space between them", name)
	}
	return n.Key(key).Errorf("unknown key %q; %s", key, suggest.Hint(key, known))
}

// keyName cuts off a value that was typed into its key, as in {api_key:abc}, since it may be a secret.
func keyName(key string) string {
	if end := strings.IndexAny(key, ":：="); end >= 0 {
		return key[:end]
	}
	return key
}

func (n Node) keysFit(t reflect.Type, strict bool) error {
	var fields map[string]reflect.Type
	if t.Kind() == reflect.Struct {
		fields = fieldsOf(t)
	}
	for key, value := range n.Entries() {
		field, known := fields[key]
		switch {
		case t.Kind() == reflect.Map:
			field = t.Elem()
		case !known && strict:
			return n.UnknownKey(key, slices.Collect(maps.Keys(fields)))
		case !known:
			continue
		}
		if err := value.fits(field, keyName(key), strict); err != nil {
			return err
		}
	}
	return nil
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case option == "inline":
			maps.Copy(fields, fieldsOf(field.Type))
		case name == "-" || !field.IsExported():
		case name == "":
			fields[strings.ToLower(field.Name)] = field.Type
		default:
			fields[name] = field.Type
		}
	}
	return fields
}

func describe(t reflect.Type) string {
	switch {
	case t == durationType:
		return "a time with its unit, such as 30s or 5m"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "one piece of text; put it in quotes if it holds : { or ["
	case reflect.Zero(t).CanInt():
		return "a whole number"
	}
	return "a number"
}

// Later marks a key that is decoded separately, through Node.Key.
type Later struct{}

// UnmarshalYAML accepts any value.
func (*Later) UnmarshalYAML(*yaml.Node) error { return nil }

// JSON is a value of any shape, as JSON. Keys keep their order, and a scalar that
// JSON would spell differently (0012, 2025-08-12) stays the text that was typed.
type JSON json.RawMessage

// UnmarshalYAML converts the value.
func (j *JSON) UnmarshalYAML(node *yaml.Node) error {
	*j = appendJSON(nil, node)
	return nil
}

func appendJSON(out []byte, node *yaml.Node) []byte {
	switch node.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for i := 0; i < len(node.Content); i += 2 {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(appendString(out, node.Content[i].Value), ':')
			out = appendJSON(out, node.Content[i+1])
		}
		return append(out, '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, item)
		}
		return append(out, ']')
	}
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(out, "null"...)
	case tag == "!!bool" && json.Valid([]byte(strings.ToLower(node.Value))):
		return append(out, strings.ToLower(node.Value)...)
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		return append(out, node.Value...)
	}
	return appendString(out, node.Value)
}

func appendString(out []byte, s string) []byte {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return append(out, strings.TrimSuffix(quoted.String(), "\n")...)
}
