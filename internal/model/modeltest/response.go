package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"

	"github.com/plumb-agent/plumb/internal/model"
)

// pieceRunes is small, so that callers meet text that is split in awkward places.
const pieceRunes = 7

// Response is what the server sends. The zero value is an empty reply.
type Response struct {
	Text      string
	Reasoning string       // sent as reasoning_content
	Calls     []model.Call // one without an ID gets one
	Finish    string       // default: "tool_calls" with calls, else "stop"
	Usage     model.Usage  // default: none is sent

	Status     int    // if set, Body is sent with this status in place of the fields above
	Body       string // sent as it is
	RetryAfter string // the header's value

	Cut  bool // break the connection after the text, calls or Body, with no finish
	Hang bool // at the same point, go silent until the client leaves
}

// Say answers with text.
func Say(text string) Response { return Response{Text: text} }

// Call answers with one native tool call.
func Call(name, arguments string) Response {
	return Response{Calls: []model.Call{{Name: name, Arguments: arguments}}}
}

// Fail answers with an HTTP error.
func Fail(status int, body string) Response { return Response{Status: status, Body: body} }

type delta struct {
	Role      string     `json:"role,omitempty"`
	Content   string     `json:"content,omitempty"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	Calls     []toolCall `json:"tool_calls,omitempty"`
}

func (r Response) write(w http.ResponseWriter, number int) {
	defer w.(http.Flusher).Flush()
	if r.RetryAfter != "" {
		w.Header().Set("Retry-After", r.RetryAfter)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Status != 0 {
		if json.Valid([]byte(r.Body)) {
			w.Header().Set("Content-Type", "application/json")
		}
		w.WriteHeader(r.Status)
		_, _ = io.WriteString(w, r.Body)
		return
	}

	send := func(d delta, finish string) {
		data, _ := json.Marshal(d) // strings and numbers always encode
		fmt.Fprintf(w, `data: {"object":"chat.completion.chunk","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`+"\n\n", data, finish)
	}
	send(delta{Role: "assistant"}, "null")
	for piece := range pieces(r.Reasoning) {
		send(delta{Reasoning: piece}, "null")
	}
	for piece := range pieces(r.Text) {
		send(delta{Content: piece}, "null")
	}
	finish := "stop"
	for i, call := range r.Calls {
		finish = "tool_calls"
		id := cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", number, i))
		send(delta{Calls: []toolCall{{Index: i, ID: id, Type: "function", Function: function{Name: call.Name}}}}, "null")
		for piece := range pieces(call.Arguments) {
			send(delta{Calls: []toolCall{{Index: i, Function: function{Arguments: piece}}}}, "null")
		}
	}
	if r.Cut || r.Hang {
		return
	}
	send(delta{}, fmt.Sprintf("%q", cmp.Or(r.Finish, finish)))
	if r.Usage != (model.Usage{}) {
		fmt.Fprintf(w, `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}}`+"\n\n",
			r.Usage.Input, r.Usage.Output, r.Usage.Cached)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range slices.Chunk([]rune(text), pieceRunes) {
			if !yield(string(piece)) {
				return
			}
		}
	}
}
