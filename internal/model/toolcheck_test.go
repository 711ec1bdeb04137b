package model_test

import (
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

func TestSilentlyDroppedTools(t *testing.T) {
	request := model.Request{
		Messages: []model.Message{{Role: model.User, Content: strings.Repeat("word ", 300)}},
		Tools:    []model.Tool{{Name: "status", Description: strings.Repeat("word ", 300)}},
	}
	words := func(r modeltest.Request) int { return 4 + len(strings.Fields(r.Last().Content)) }
	constant := func(n int) func(modeltest.Request) int { return func(modeltest.Request) int { return n } }
	for _, c := range []struct {
		name     string
		count    func(modeltest.Request) int
		dropped  bool
		requests int // for two questions
	}{
		{"dropped", words, true, 3},
		{"counted", func(r modeltest.Request) int { return words(r) + 300*len(r.Tools) }, false, 2},
		{"counted cheaply", func(r modeltest.Request) int { return words(r) + 30*len(r.Tools) }, false, 3},
		{"no usage", constant(0), false, 2},
		{"always 10", constant(10), false, 2},
		{"always 100", constant(100), false, 2},
		{"a believable constant", constant(300), false, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := modeltest.Serve(t, func(r modeltest.Request) modeltest.Response {
				return modeltest.Response{Text: "hi", Usage: model.Usage{Input: c.count(r)}}
			})
			client := clientWithExtra(server, `{"max_tokens":500}`)
			for range 2 {
				if c.dropped {
					askInVain(t, client, request, model.NoTools)
					same(t, "the probe", sent(server, "{max_tokens,tools}"), `{"max_tokens":1}`)
				} else {
					ask(t, client, request)
				}
			}
			same(t, "requests", len(server.Requests()), c.requests)
			ask(t, client, plain)
		})
	}

	t.Run("a short question under the template's own system message", func(t *testing.T) {
		server := modeltest.Serve(t, func(r modeltest.Request) modeltest.Response {
			return modeltest.Response{Text: "hi", Usage: model.Usage{Input: 26 + words(r)}}
		})
		short := model.Request{Messages: []model.Message{{Role: model.User, Content: "is it up yet?"}}, Tools: withTools.Tools}
		askInVain(t, clientOf(server), short, model.NoTools)
	})

	t.Run("a call proves that tools arrive", func(t *testing.T) {
		server := modeltest.Script(t, modeltest.Call("status", "{}"), modeltest.Response{Text: "hi", Usage: model.Usage{Input: 304}})
		client := clientOf(server)
		ask(t, client, request)
		ask(t, client, request)
		same(t, "requests", len(server.Requests()), 2)
	})
}
