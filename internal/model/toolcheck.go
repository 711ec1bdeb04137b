package model

import (
	"context"
	"maps"
	"sync/atomic"
	"time"
)

const (
	fixTools  = "set protocol to xml, or turn on tool calls in the server"
	probeTime = 2 * time.Minute
	// Real counts lie between these shares of our estimate, in percent.
	leastShare, usualShare, mostShare = 50, 70, 150
	// Tools smaller than this share of the messages vanish in the estimate's error.
	visibleShare = 25
	// A chat template may supply a system message where there is none.
	defaultSystemTokens = 30
)

const (
	toolsUnknown int32 = iota
	toolsTrusted
	toolsDropped
)

// toolCheck finds out, at most once, whether an endpoint accepts tools and
// never shows them to the model, as llama.cpp does when the chat template has none.
type toolCheck struct {
	state atomic.Int32
	turn  chan struct{} // a lock that can be waited for under a context
}

func droppedTools() *failure {
	return &failure{fault: NoTools, cause: "accepts tools but does not show them to the model", fix: fixTools}
}

// checkTools takes a reply whose usage is still as the endpoint reported it.
func (c *Client) checkTools(ctx context.Context, d *draft, reply *Reply) error {
	if len(reply.Message.Calls) > 0 {
		c.tools.state.Store(toolsTrusted)
	}
	if len(d.tools) == 0 || c.tools.state.Load() == toolsTrusted || !fitsMessagesAlone(d, reply.Usage.Input) {
		return nil
	}
	select {
	case c.tools.turn <- struct{}{}:
		defer func() { <-c.tools.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.tools.state.Load() == toolsUnknown {
		verdict := toolsTrusted
		if c.countIgnoresTools(ctx, d, reply.Usage.Input) {
			verdict = toolsDropped
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.tools.state.CompareAndSwap(toolsUnknown, verdict)
	}
	if c.tools.state.Load() == toolsDropped {
		return droppedTools()
	}
	return nil
}

// fitsMessagesAlone reports whether a count of input tokens is believable for
// the messages, and too small for messages and tools.
func fitsMessagesAlone(d *draft, input int) bool {
	messages, tools := messageTokens(d.messages...), toolTokens(d.tools)
	own := input
	if len(d.messages) > 0 && d.messages[0].Role != System {
		own -= defaultSystemTokens
	}
	return tools*100 >= messages*visibleShare &&
		input*100 >= messages*leastShare &&
		own*100 <= messages*mostShare &&
		own*100 < (messages+tools)*usualShare
}

// countIgnoresTools asks whether the count stays the same without the tools,
// and then, to rule out a constant, whether it changes with the messages.
func (c *Client) countIgnoresTools(ctx context.Context, d *draft, input int) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()

	probe := *d
	probe.tools, probe.maxTokens, probe.extra = nil, 1, maps.Clone(d.extra)
	delete(probe.extra, "max_tokens")
	delete(probe.extra, "max_completion_tokens")
	count := func() int {
		got, _ := c.attempt(ctx, &probe, func(Part) bool { return true }) // a failure counts nothing, and so proves nothing
		return got.usage.Input
	}
	if count() != input {
		return false
	}
	probe.messages = []Message{{Role: User, Content: "."}}
	other := count()
	return other > 0 && other < input
}
