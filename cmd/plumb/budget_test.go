package main

import (
	"fmt"
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

// paging asks for one page after another, and sums up once it has no tools.
func paging(usage model.Usage) responder {
	return func(r modeltest.Request) reply {
		if len(r.Tools) == 0 {
			return say("So far, nothing.")
		}
		next := call("list_orders", fmt.Sprintf(`{"page":%d}`, r.Number+1))
		next.Usage = usage
		return next
	}
}

func TestBudgetsStopAModel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		limit, value, writer string
		usage                model.Usage
	}{
		{limit: "steps", value: "3", writer: "model"},
		{limit: "calls", value: "3", writer: "model"},
		{limit: "tokens", value: "6000", writer: "template", usage: model.Usage{Input: 1900, Output: 100}},
	} {
		t.Run(c.limit, func(t *testing.T) {
			d := newDesk(t, setup{model: paging(c.usage), more: fmt.Sprintf("limits: {%s: %s}", c.limit, c.value)})
			d.shop.read("list_orders", `{"type":"object","properties":{"page":{"type":"integer"}}}`, returns(`{"more":true}`))
			r := d.ask("list every order", free...).is("partial", "limits."+c.limit).by(c.writer)
			d.shop.got("list_orders 1", "list_orders 2", "list_orders 3")
			if c.limit == "tokens" {
				equal(t, "usage", fmt.Sprint(r.Usage), "{3 5700 300}")
			}
		})
	}
}

func TestBudgetsStopARunbook(t *testing.T) {
	t.Parallel()
	t.Run("calls", func(t *testing.T) {
		d := newDesk(t, setup{more: "limits: {calls: 3}"})
		d.ask("audit ORD-1001").is("partial", "limits.calls", "17 left", "Leeds")
		d.shop.gotInAnyOrder(gotOrder, gotStock, gotFirst)
	})
	t.Run("calls, across a resume", func(t *testing.T) {
		d := newDesk(t, setup{more: "limits: {calls: 2}"})
		d.resume(d.ask("refund ORD-1001").RunID, "--approve").is("partial", "limits.calls", "RCP-4242")
		d.shop.got(gotOrder, gotRefund)
	})
	t.Run("calls, before a retry", func(t *testing.T) {
		d := newDesk(t, setup{more: "limits: {calls: 2}"})
		d.shop.on(gotLog, fails("try again"))
		d.ask(stuck).is("partial", "try again")
		d.shop.got(gotOrder, gotLog)
	})
	t.Run("time, in a model call", func(t *testing.T) {
		d := newDesk(t, setup{model: script(reply{Text: "It is surely the weather", Hang: true}), more: "limits: {time: 500ms}"})
		lacks(t, d.ask(stuck).is("partial", "limits.time").by("template").Answer, "weather")
	})
	t.Run("time, in the last call", func(t *testing.T) {
		d := newDesk(t, setup{more: "limits: {time: 500ms, tool_time: 1h}"})
		d.shop.on(gotLog, d.shop.hang)
		d.ask(stuck).is("partial", "limits.time")
	})
	t.Run("tool_time", func(t *testing.T) {
		d := newDesk(t, setup{more: "limits: {tool_time: 50ms}"})
		d.shop.on(gotOrder, d.shop.hang, d.shop.hang)
		d.ask(stuck).is("partial", "50ms").lists("get_order error", "get_order error")
	})
}

func TestWhenACallMayRunAgain(t *testing.T) {
	t.Parallel()
	t.Run("it is repeatable", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, callOrder, callOrder, callOrder, callOrder, say("No change.")), more: "tools: {get_order: {repeatable: true}}"})
		d.ask("watch ORD-1001", free...).is("answered")
		d.shop.got(gotOrder, gotOrder, gotOrder, gotOrder, gotOrder)
	})
	t.Run("a write has run since", func(t *testing.T) {
		d := newDesk(t, setup{model: byTurn(callOrder, callRefund, callOrder, callRefund, say("Paid."))})
		d.resume(d.ask("refund ORD-1001", free...).RunID, "--approve").is("answered").
			lists("get_order ok", "refund_order ok", "get_order ok", "refund_order refused")
		d.shop.got(gotOrder, gotRefund, gotOrder)
	})
	t.Run("not for an item that is listed twice", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.shop.on(gotOrder, returns(`{"parcels":["PCL-7001","PCL-7002","PCL-7001"]}`))
		d.ask("audit ORD-1001").is("answered", "Leeds and York and Leeds")
		d.shop.gotInAnyOrder(gotOrder, gotStock, gotFirst, gotSecond, gotLog)
	})
}
