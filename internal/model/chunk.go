package model

import (
	"strings"

	"github.com/tidwall/gjson"
)

// chunk is one event of a stream, or a whole unstreamed reply. Any field may be
// missing, null or of another type without spoiling the rest.
type chunk struct {
	delta     gjson.Result
	message   gjson.Result // in place of delta when the reply comes whole
	finish    string       // in lower case
	usage     Usage
	complains bool
}

// readChunk takes valid JSON.
func readChunk(data string) chunk {
	var c chunk
	root := gjson.Parse(data)
	if root.IsArray() {
		root = root.Get("0")
	}
	var hasChoices, hasMessage, hasCode bool
	eachField(root, func(name string, value gjson.Result) {
		switch name {
		case "choices":
			hasChoices = true
			value.ForEach(func(_, choice gjson.Result) bool { return !c.readChoice(choice) })
		case "usage":
			c.readUsage(value)
		case "error":
			c.complains = c.complains || !isBlankValue(value)
		case "object", "type":
			c.complains = c.complains || value.Str == "error"
		case "message", "msg":
			hasMessage = value.Str != ""
		case "code", "status":
			hasCode = true
		case "detail":
			hasMessage, hasCode = true, true
		}
	})
	c.complains = c.complains || !hasChoices && hasMessage && hasCode
	return c
}

// readChoice reports whether choice is the first; extra_body may have asked for several.
func (c *chunk) readChoice(choice gjson.Result) bool {
	next, first := *c, true
	eachField(choice, func(name string, value gjson.Result) {
		switch name {
		case "index":
			first = value.Num == 0
		case "delta":
			next.delta = value
		case "message":
			next.message = value
		case "finish_reason":
			if value.Str != "null" {
				next.finish = strings.ToLower(value.Str)
			}
		case "usage":
			next.readUsage(value)
		}
	})
	if first {
		*c = next
	}
	return first
}

func (c *chunk) readUsage(usage gjson.Result) {
	count := func(path string) int { return max(0, int(usage.Get(path).Int())) }
	c.usage.update(Usage{
		Input:  count("prompt_tokens"),
		Output: count("completion_tokens"),
		Cached: max(count("prompt_tokens_details.cached_tokens"), count("prompt_cache_hit_tokens"), count("cached_tokens")),
	})
}

// update keeps the latest counts: they are running totals, never increments.
func (u *Usage) update(latest Usage) {
	if latest.Input > 0 {
		u.Input = latest.Input
	}
	if latest.Output > 0 {
		u.Output = latest.Output
	}
	if latest.Cached > 0 {
		u.Cached = latest.Cached
	}
}

// eachField visits the fields of an object that are not null.
func eachField(object gjson.Result, visit func(name string, value gjson.Result)) {
	if !object.IsObject() {
		return
	}
	object.ForEach(func(name, value gjson.Result) bool {
		if value.Type != gjson.Null {
			visit(name.Str, value)
		}
		return true
	})
}

func isBlankValue(value gjson.Result) bool {
	switch value.Raw {
	case `""`, "{}", "[]", "false", "0":
		return true
	}
	return false
}
