// Package toolcall writes tools, calls and results as text for a model, and
// reads calls back out of its replies.
//
// There is one reader for every protocol, because models fall back on the
// dialect they were trained on whatever the prompt asks for. It forgives
// spelling (quotes, commas, missing closing tags) but never guesses content: a
// call that was cut off is reported, not completed.
package toolcall

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/suggest"
)

// Protocol is how tools reach a model and how it is asked to call them.
type Protocol string

// The protocols. Auto is Native until the endpoint refuses tools, and then XML.
const (
	Auto     Protocol = "auto"
	Native   Protocol = "native"
	XML      Protocol = "xml"
	JSON     Protocol = "json"
	Markdown Protocol = "markdown"
	Text     Protocol = "text"
)

// ParseProtocol reads a protocol's name in any letter case. No name means Auto.
func ParseProtocol(name string) (Protocol, error) {
	known := []string{string(Auto), string(Native), string(XML), string(JSON), string(Markdown), string(Text)}
	wanted := cmp.Or(strings.ToLower(strings.TrimSpace(name)), string(Auto))
	if !slices.Contains(known, wanted) {
		return "", fmt.Errorf("unknown protocol %q; %s", name, suggest.Hint(wanted, known))
	}
	return Protocol(wanted), nil
}

// Tool is what a model is told about a tool. Only Name is required.
type Tool struct {
	Name, Description    string
	Schema               json.RawMessage
	ExampleArguments     json.RawMessage
	ExampleResult, Fails string
}

// Call asks for one tool to be run.
type Call struct {
	Name string
	// Arguments is a valid JSON object, not yet checked against the tool's schema.
	Arguments json.RawMessage
}

// Reading is what a reply holds.
type Reading struct {
	// Text is the prose, without thinking, call markup, or anything from an
	// invented result on. With no Calls and no Problem it is the answer.
	Text     string
	Thinking string
	Calls    []Call
	// Problem tells the model, in one English sentence, that a call is broken
	// or cut off, or that it wrote a result itself. Calls is then empty.
	Problem string
	// Attempted is the tool that the broken call names, if that can be read.
	Attempted string
}
