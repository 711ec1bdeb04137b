package redact

import (
	"encoding/json"
	"slices"
	"strings"
)

const jsonSpace = " \t\r\n"

// jsonWalker finds the edits for a text that is valid JSON. It works on the
// bytes, since decoding and encoding would respell what it has no need to touch.
type jsonWalker struct {
	masker  *Masker
	text    string
	at      int
	nesting int
	edits   []edit
}

// scalar is a string or a number, and the zero value anything else.
type scalar struct {
	span
	text     string
	isString bool
}

func (m *Masker) jsonEdits(s string, nesting int) []edit {
	w := jsonWalker{masker: m, text: s, nesting: nesting}
	w.mask(w.value(notSecret), notSecret)
	return w.edits
}

// value reads the next value. It masks inside objects and arrays, and leaves a scalar to its caller.
func (w *jsonWalker) value(under kind) scalar {
	first := w.peek()
	start := w.at
	switch first {
	case '{':
		w.object(under)
		return scalar{}
	case '[':
		w.array(under)
		return scalar{}
	case '"':
		w.at = start + 1 + closingQuote(w.text[start+1:], `"`) + 1
		return scalar{span{start, w.at}, unquoteJSON(w.text[start:w.at]), true}
	}
	w.at += strings.IndexAny(w.text[start:], ",]}"+jsonSpace)
	if isLetter(first) {
		return scalar{}
	}
	return scalar{span: span{start, w.at}, text: w.text[start:w.at]}
}

// peek skips to the next token and gives its first byte.
func (w *jsonWalker) peek() byte {
	for w.text[w.at] <= ' ' || w.text[w.at] == ',' || w.text[w.at] == ':' {
		w.at++
	}
	return w.text[w.at]
}

// object also reads {"name": "db.password", "value": "…"}, in either order.
func (w *jsonWalker) object(named kind) {
	var held []scalar
	for w.at++; w.peek() != '}'; {
		key := w.value(notSecret)
		w.mask(key, notSecret)
		under := classify(key.text)
		value := w.value(under)
		switch strings.ToLower(key.text) {
		case "value", "val":
			held = append(held, value)
			continue
		case "name", "key", "prop", "property":
			if !strings.Contains(value.text, " ") {
				named = max(named, classify(value.text))
			}
		}
		if under == password && isWorkingFolder(key.text, value.text) {
			under = notSecret
		}
		w.mask(value, under)
	}
	w.at++
	for _, value := range held {
		w.mask(value, named)
	}
}

// array also reads ["--password", "…"] and the pair ["db.password", "…"].
func (w *jsonWalker) array(under kind) {
	var previous scalar
	var command program
	w.at++
	for i := 0; w.peek() != ']'; i++ {
		value, meaning := w.value(under), under
		isFlagValue := strings.HasPrefix(previous.text, "-") && !strings.HasPrefix(value.text, "-")
		isPair := i == 1 && w.peek() == ']' && strings.Contains(previous.text, ".")
		if (isFlagValue || isPair) && !strings.ContainsAny(previous.text, " =") {
			meaning = max(meaning, classify(previous.text))
		}
		if from, ok := command.secretFrom(previous.text, value.text); ok && value.isString {
			w.replace(value, w.masker.settle(value.text[:from]+mask, w.nesting+1))
		} else {
			w.mask(value, meaning)
		}
		if i == 0 {
			_, name := cutLast(value.text, '/')
			command = programs[name]
		}
		previous = value
	}
	w.at++
}

func (w *jsonWalker) mask(value scalar, under kind) {
	switch {
	case value.text == "":
	case !value.isString:
		if (under == password && len(value.text) >= minKnownLength) || slices.Contains(w.masker.values(), value.text) {
			w.replace(value, mask)
		}
	case under.covers(value.text):
		w.replace(value, mask)
	default:
		w.replace(value, w.masker.settle(value.text, w.nesting+1))
	}
}

func (w *jsonWalker) replace(value scalar, text string) {
	if text != value.text {
		w.edits = append(w.edits, edit{value.span, `"` + escapeJSON(text) + `"`})
	}
}

func unquoteJSON(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(quoted), &s) // the whole text is valid
	return s
}

// escapeJSON gives what stands between the quotes of s as a JSON string.
func escapeJSON(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}
