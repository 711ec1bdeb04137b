package model

import (
	"strings"

	"github.com/tidwall/gjson"
)

// assembly gathers the chunks of one attempt.
type assembly struct {
	content, reasoning text
	calls              callList
	vendor             vendorFields
	usage              Usage
	finish             string
	size               int // bytes taken in
}

// add returns the text that the chunk brings.
func (a *assembly) add(c chunk) Part {
	a.usage.update(c.usage)
	if c.finish != "" && !a.cut() {
		a.finish = c.finish
	}
	delta := c.delta
	// Some streams end with the whole message once more.
	if !delta.Exists() && !a.started() {
		delta = c.message
	}

	var part Part
	reasoned := false
	eachField(delta, func(name string, value gjson.Result) {
		switch name {
		case "role", "index", "name", "id", "annotations", "audio", "logprobs", "tool_call_id":
			return
		case "content", "refusal":
			a.addContent(value, &part)
		case "tool_calls":
			for _, call := range value.Array() {
				a.size += a.calls.add(call)
			}
			return
		case "function_call":
			a.calls.add(gjson.Parse(`{"index":0,"function":` + value.Raw + `}`))
		case "reasoning_content", "reasoning":
			// A server between two versions sends the same text under both names.
			if !reasoned && escapedText(value) != "" {
				part.Reasoning += a.reasoning.add(value)
				reasoned = true
			}
			fallthrough
		default:
			a.vendor.add(name, value)
		}
		a.size += len(value.Raw)
	})
	return part
}

// addContent takes a string, or a list of typed parts.
func (a *assembly) addContent(content gjson.Result, part *Part) {
	if !content.IsArray() {
		part.Text += a.content.add(content)
		return
	}
	var said, thought strings.Builder
	for _, item := range content.Array() {
		said.WriteString(a.content.add(item.Get("text")))
		for _, piece := range item.Get("thinking").Array() {
			if piece.IsObject() {
				piece = piece.Get("text")
			}
			thought.WriteString(a.reasoning.add(piece))
		}
	}
	part.Text += said.String()
	part.Reasoning += thought.String()
}

func (a *assembly) flush() Part {
	return Part{Text: a.content.flush(), Reasoning: a.reasoning.flush()}
}

func (a *assembly) started() bool {
	return a.content.String() != "" || a.reasoning.String() != "" || len(a.calls.list) > 0
}

func (a *assembly) cut() bool { return a.finish == "length" || a.finish == "max_tokens" }

// empty is false for a cut reply, which a second attempt would only repeat.
func (a *assembly) empty() bool {
	blank := func(t *text) bool { return strings.TrimSpace(t.String()) == "" }
	return blank(&a.content) && blank(&a.reasoning) && len(a.calls.list) == 0 && !a.cut()
}

func (a *assembly) reply(names *aliases) *Reply {
	message := Message{Role: Assistant, Calls: a.calls.finish(names, a.cut()), Vendor: a.vendor.fields()}
	if strings.TrimSpace(a.content.String()) != "" {
		message.Content = a.content.String()
	}
	return &Reply{Message: message, Reasoning: a.reasoning.String(), Usage: a.usage, Cut: a.cut()}
}
