package model

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxCalls = 1024 // in one reply
	noIndex  = -1
)

// callDelta is one piece of a call. Its name and arguments are still escaped.
type callDelta struct {
	index               int
	id, name, arguments string
}

// openCall is a call whose pieces are still arriving.
type openCall struct {
	index        int
	id, name     string
	arguments    strings.Builder
	before, last string // the two latest pieces of the arguments
	vendor       vendorFields
	echoOf       *openCall // it may be nothing but this call said again
}

// callList sorts pieces into calls. Endpoints omit, blank or repeat each of
// index, id and name, so none of them can be trusted alone.
type callList struct {
	list []*openCall
}

// add returns how many bytes it kept.
func (l *callList) add(piece gjson.Result) int {
	d := callDelta{index: noIndex}
	type field struct {
		name  string
		value gjson.Result
	}
	var vendor []field
	eachField(piece, func(name string, value gjson.Result) {
		switch name {
		case "index":
			d.index = int(value.Int())
		case "id":
			d.id = strings.ToValidUTF8(value.String(), "")
		case "function":
			d.name = escapedText(value.Get("name"))
			arguments := value.Get("arguments")
			if arguments.Type == gjson.JSON {
				arguments = gjson.Parse(quote(arguments.Raw))
			}
			d.arguments = escapedText(arguments)
		case "type":
		default:
			vendor = append(vendor, field{name, value})
		}
	})

	call := l.continued(d)
	if call == nil && d.id == "" && d.name == "" && d.arguments == "" && vendor == nil || len(l.list) > maxCalls {
		return 0
	}
	size := len(d.arguments)
	if call == nil || call.endsBefore(d) {
		next := &openCall{index: d.index}
		if call != nil && call.name == d.name && (d.id == "" || d.id == call.id) {
			next.echoOf = call
		}
		call, l.list = next, append(l.list, next)
	}
	size += call.add(d)
	for _, f := range vendor {
		call.vendor.add(f.name, f.value)
		size += len(f.name) + len(f.value.Raw)
	}
	return size
}

// continued finds the call that d would go on with: by id, else by index, else the latest.
func (l *callList) continued(d callDelta) *openCall {
	var byIndex *openCall
	for _, call := range slices.Backward(l.list) {
		fits := d.index == noIndex || call.index == d.index
		// One id on two named calls does not make them one.
		if d.id != "" && call.id == d.id && (fits || d.name == "") {
			return call
		}
		if fits && byIndex == nil {
			if byIndex = call; d.id == "" {
				break
			}
		}
	}
	return byIndex
}

// endsBefore reports whether d opens another call although it points at c.
func (c *openCall) endsBefore(d callDelta) bool {
	switch {
	case d.id != "" && c.id != "" && d.id != c.id:
		// A few hosts mint an id for every piece.
		return d.name != "" || d.arguments == "" || c.complete()
	case d.name == "" || c.name == "":
		return false
	case d.name != c.name:
		return d.index == noIndex || c.arguments.Len() > 0
	case d.id != "" && d.id == c.id:
		return false
	}
	opens := d.arguments == "" || d.arguments[0] == '{'
	placeholder := d.index != noIndex && c.arguments.String() == "{}"
	return opens && !placeholder && c.complete()
}

func (c *openCall) complete() bool {
	arguments := c.arguments.String()
	return strings.HasSuffix(arguments, "}") && isObject(unescape(arguments))
}

func (c *openCall) add(d callDelta) (size int) {
	if c.id == "" {
		c.id, size = d.id, len(d.id)
	}
	if d.name != "" && d.name != c.name {
		if !strings.HasPrefix(d.name, c.name) {
			d.name = c.name + d.name
		}
		c.name, size = d.name, size+len(d.name)
	}
	if d.arguments != "" {
		c.arguments.WriteString(d.arguments)
		c.before, c.last = c.last, d.arguments
	}
	return size
}

// joined returns the pieces end to end, or only the last from a host that
// resends everything. An inner object at the end of cut-off arguments must not pass for that.
func (c *openCall) joined(cut bool) string {
	all := c.arguments.String()
	whole, last := unescape(all), unescape(c.last)
	if cut || isObject(whole) || !isObject(last) {
		return whole
	}
	if strings.HasPrefix(c.last, c.before) || isObject(unescape(all[:len(all)-len(c.last)])) {
		return last
	}
	return whole
}

func (l *callList) finish(names *aliases, cut bool) []Call {
	var calls []Call
	taken := map[string]bool{"": true}
	for _, open := range l.list {
		call := Call{ID: open.id, Name: names.original(unescape(open.name)), Arguments: open.joined(cut), Vendor: open.vendor.fields()}
		if open.echoOf != nil && (call.Arguments == "" || call.Arguments == open.echoOf.joined(cut)) {
			continue
		}
		if !cut && strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
		if taken[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		calls = append(calls, call)
	}
	return calls
}
