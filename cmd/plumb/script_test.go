package main

import (
	"slices"
	"strings"
	"sync"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

type (
	reply     = modeltest.Response
	responder func(modeltest.Request) reply
)

const (
	orderArguments = `{"orderId":"ORD-1001"}`
	diagnosis      = "The carrier refused ORD-1001.\n\n> " + logLine
)

var (
	say  = modeltest.Say
	call = modeltest.Call

	callOrder  = call("get_order", orderArguments)
	callLog    = call("get_log", orderArguments)
	callRefund = call("refund_order", orderArguments)
	diagnose   = say(diagnosis)

	guided = []string{"--mode", "guided"}
	free   = []string{"--mode", "free"}
)

// script gives the replies request by request. The last one repeats.
func script(replies ...reply) responder {
	return func(r modeltest.Request) reply { return replies[min(r.Number, len(replies)-1)] }
}

// byTurn gives the reply that follows those in the request, so a request that is sent again gets the same.
func byTurn(replies ...reply) responder {
	return func(r modeltest.Request) reply { return replies[min(turnOf(r), len(replies)-1)] }
}

func turnOf(r modeltest.Request) int { return countRole(r, model.Assistant) }

func countRole(r modeltest.Request, role model.Role) int {
	return len(slices.DeleteFunc(slices.Clone(r.Messages), func(m model.Message) bool { return m.Role != role }))
}

// holdTurn leaves the first request of a turn unanswered, and signals it.
func holdTurn(turn int, respond responder) (responder, <-chan struct{}) {
	arrived := make(chan struct{})
	var once sync.Once
	return func(r modeltest.Request) reply {
		response := respond(r)
		if turnOf(r) == turn {
			once.Do(func() {
				response.Hang = true
				close(arrived)
			})
		}
		return response
	}, arrived
}

// together makes one reply of several calls.
func together(replies ...reply) reply {
	var all reply
	for _, r := range replies {
		all.Calls = append(all.Calls, r.Calls...)
	}
	return all
}

// request gives what the model was sent; -1 is the last.
func (d *desk) request(number int) modeltest.Request {
	d.t.Helper()
	requests := d.model.Requests()
	if number < 0 {
		number += len(requests)
	}
	if number < 0 || number >= len(requests) {
		d.t.Fatalf("the model got only %d requests", len(requests))
	}
	return requests[number]
}

func (d *desk) modelGot(requests int) {
	d.t.Helper()
	equal(d.t, "requests to the model", len(d.model.Requests()), requests)
}

// spoken joins the messages that follow the system prompt.
func spoken(r modeltest.Request) string {
	var texts []string
	for _, message := range r.Messages[1:] {
		texts = append(texts, message.Content)
	}
	return strings.Join(texts, "\n")
}
