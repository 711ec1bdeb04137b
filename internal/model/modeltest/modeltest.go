// Package modeltest is a scripted OpenAI-compatible endpoint on loopback, for tests.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/plumb-agent/plumb/internal/config"
	"github.com/plumb-agent/plumb/internal/model"
)

// Request is what the server received.
type Request struct {
	Number   int // 0 for the first
	Model    string
	Messages []model.Message // without vendor fields; Body has them
	Tools    []string        // their names
	Header   http.Header
	Body     []byte
}

// Last returns the last message.
func (r Request) Last() model.Message { return r.Messages[len(r.Messages)-1] }

// Server is a running endpoint. It stops when its test ends.
type Server struct {
	URL string // ends in /v1

	mu       sync.Mutex
	requests []Request
}

// Serve starts an endpoint that answers with respond, which may run concurrently.
func Serve(t testing.TB, respond func(Request) Response) *Server {
	t.Helper()
	s := &Server{}
	ended := make(chan struct{})
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client left
		}
		request, err := decode(body)
		if err != nil {
			t.Errorf("modeltest: malformed request: %v\n%s", err, body)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request.Header = r.Header
		s.mu.Lock()
		request.Number = len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()

		response := respond(request)
		response.write(w, request.Number)
		if response.Hang {
			select {
			case <-r.Context().Done():
			case <-ended:
			}
		}
		if response.Hang || response.Cut {
			panic(http.ErrAbortHandler)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		close(ended)
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Script starts an endpoint that gives the responses in order. The last one repeats.
func Script(t testing.TB, responses ...Response) *Server {
	t.Helper()
	if len(responses) == 0 {
		t.Fatal("modeltest: a script needs a response")
	}
	return Serve(t, func(r Request) Response { return responses[min(r.Number, len(responses)-1)] })
}

// Requests returns what has been received so far, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Model returns settings that name this server.
func (s *Server) Model() config.Model {
	return config.Model{Place: "plumb.yaml:1", BaseURL: s.URL, Name: "scripted", Protocol: "auto", Context: 8192}
}

type function struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments"`
}

type toolCall struct {
	Index    int      `json:"index"`
	ID       string   `json:"id,omitempty"`
	Type     string   `json:"type,omitempty"`
	Function function `json:"function"`
}

func decode(body []byte) (Request, error) {
	var wire struct {
		Model    string `json:"model"`
		Messages []struct {
			Role    model.Role `json:"role"`
			Content string     `json:"content"`
			Calls   []toolCall `json:"tool_calls"`
			CallID  string     `json:"tool_call_id"`
		} `json:"messages"`
		Tools []toolCall `json:"tools"`
	}
	err := json.Unmarshal(body, &wire)
	request := Request{Model: wire.Model, Body: body}
	for _, m := range wire.Messages {
		message := model.Message{Role: m.Role, Content: m.Content, CallID: m.CallID}
		for _, call := range m.Calls {
			message.Calls = append(message.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	return request, err
}
