package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
)

func TestTheOrderOfSteps(t *testing.T) {
	t.Parallel()
	t.Run("a step that is not needed is refused", func(t *testing.T) {
		const other = `{"orderId":"ORD-1002"}`
		d := newDesk(t, setup{model: script(call("get_order", other), call("get_log", other), say("It was delivered."))})
		d.ask("why is ORD-1002 stuck?", guided...).is("answered").lists("get_order ok", "get_log refused")
		d.shop.got("get_order ORD-1002")
	})
	t.Run("two steps in one reply, with the user's day added", func(t *testing.T) {
		d := newDesk(t, setup{model: script(together(callOrder, callLog), diagnose)})
		d.ask("why is ORD-1001 stuck yesterday?", guided...).is("answered")
		d.shop.got(gotOrder+" 20250812", gotLog+" 20250812")
	})
	t.Run("independent steps come in any order", func(t *testing.T) {
		track := func(parcel string) reply { return call("track_parcel", `{"parcelId":"`+parcel+`"}`) }
		d := newDesk(t, setup{model: script(call("get_stock", orderArguments), callOrder, callLog, together(track("PCL-7002"), track("PCL-7001")), callLog, diagnose)})
		d.ask("audit ORD-1001", guided...).is("answered")
		d.shop.got(gotStock, gotOrder, gotSecond, gotFirst, gotLog)
	})
	t.Run("after a runbook only the further tools are left", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callRefund, callLog, call("track_parcel", `{"parcelId":"PCL-7001"}`), say("It is in Leeds."))})
		d.ask(stuck).is("answered", "Leeds").lists("get_order ok", "get_log ok", "refund_order refused", "get_log refused", "track_parcel ok")
		d.shop.got(gotOrder, gotLog, gotFirst)
	})
}

func TestTheModelAsksTheUser(t *testing.T) {
	t.Parallel()
	const question = "Which parcel do you mean?"
	ask, track := call("ask_user", `{"question":"`+question+`"}`), call("track_parcel", `{"parcelId":"PCL-8080"}`)
	for mode, respond := range map[string]responder{
		"runbook": byTurn(ask, track, say("It is in York.")),
		"guided":  byTurn(callOrder, callLog, ask, track, say("It is in York.")),
		"free":    byTurn(callOrder, together(callLog, ask), track, say("It is in York.")),
	} {
		t.Run(mode, func(t *testing.T) {
			d := newDesk(t, setup{model: respond})
			r := d.ask(stuck, "--mode", mode).is("needs_input", question).by("model")
			contains(t, d.run("runs", "resume", r.RunID, "--approve").exits(2).stderr, "--reply")
			d.resume(r.RunID, "--reply", "I mean PCL-8080").is("answered", "York")
			d.shop.got(gotOrder, gotLog, "track_parcel PCL-8080")
			contains(t, spoken(d.request(-1)), "I mean PCL-8080")
		})
	}
}

func TestInputsAreAskedForAndNeverGuessed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		question, shows, reply string
		calls                  []string
	}{
		"missing":           {"why is it stuck?", "order's number", "it is ORD-1001", []string{gotOrder, gotLog}},
		"missing, Chinese":  {"为什么卡住了", "order's number", "ORD-1001，昨天的", []string{gotOrder + " 20250812", gotLog + " 20250812"}},
		"two were named":    {"why is ORD-1002 ORD-1001 stuck?", "ORD-1002", "2", []string{gotOrder, gotLog}},
		"a period, no day":  {"ORD-1001 上个月为什么卡住了", "上个月", "7月15号", []string{gotOrder + " 20250715", gotLog + " 20250715"}},
		"an impossible day": {"why is ORD-1001 stuck on 2025-02-30?", "2025-02-30", "2025-02-28", []string{gotOrder + " 20250228", gotLog + " 20250228"}},
		"unknown to a tool": {"why is ORD-101 stuck?", "ORD-1002", "1", []string{"get_order ORD-101", gotOrder, gotLog}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{})
			id := d.ask(c.question).is("needs_input", c.shows).RunID
			d.resume(id, "--reply", c.reply).is("answered", logLine)
			d.shop.got(c.calls...)
		})
	}
	t.Run("what failed for a wrong input leaves no gap", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.shop.on("get_stock ORD-101", fails("no such order"))
		id := d.ask("audit ORD-101").is("needs_input").RunID
		lacks(t, d.resume(id, "--reply", "ORD-1001").is("answered", "17 left").Answer, "no such order")
	})
}

func TestDatesFollowTheTimeZone(t *testing.T) {
	d := newDesk(t, setup{more: "time_zone: America/Los_Angeles"})
	d.ask("why is ORD-1002 stuck yesterday?").is("answered")
	d.shop.got("get_order ORD-1002 20250811")
}

func TestConversations(t *testing.T) {
	t.Parallel()
	t.Run("a follow-up changes one input", func(t *testing.T) {
		d := newDesk(t, setup{})
		first := d.ask("ORD-1002 昨天为什么卡住了", "--conversation", "ours").is("answered")
		second := d.ask("那前天呢", "--conversation", first.RunID).is("answered")
		d.ask("ORD-1001呢", "--conversation", second.RunID).is("answered", logLine)
		d.shop.got("get_order ORD-1002 20250812", "get_order ORD-1002 20250811", gotOrder+" 20250811", gotLog+" 20250811")
		d.ask("那前天呢", "--conversation", "another").is("failed")
		equal(t, "runs in the conversation", len(d.runs("--conversation", "ours")), 3)
	})
	t.Run("earlier turns are history and sources", func(t *testing.T) {
		track := call("track_parcel", `{"parcelId":"PCL-7001"}`)
		d := newDesk(t, setup{model: script(diagnose, together(track, callLog), say("Leeds."), track, say("I cannot tell."))})
		id := d.ask(stuck).RunID
		d.ask("where is its first parcel?", "--conversation", id, "--mode", "free").is("answered").lists("track_parcel ok", "get_log ok")
		sent := d.request(1)
		equal(t, "system messages", countRole(sent, model.System), 1)
		contains(t, sent.Messages[1].Content, stuck)
		equal(t, "the earlier answer", sent.Messages[2].Content, diagnosis)
		d.ask("where is its first parcel?", free...).lists("track_parcel refused")
	})
}

func TestRouting(t *testing.T) {
	t.Parallel()
	const vague = "the customer of ORD-1001 rang and is rather cross with us"
	for name, c := range map[string]struct {
		intent, scenario, mode string
		calls                  []string
	}{
		"the model picks a scenario": {"```json\n" + `{"scenario":"order-stuck","inputs":{"orderId":"ORD-1002","date":"20250101"}}` + "\n```", "order-stuck", "runbook", []string{gotOrder, gotLog}},
		"the model picks none":       {`{"scenario":null}`, "", "free", nil},
		"the model invents one":      {`{"scenario":"order-magic"}`, "", "free", nil},
		"the model chats":            {"How sad!", "", "free", nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(say(c.intent), say("Sorry."))})
			r := d.ask(vague).is("answered", "Sorry.")
			equal(t, "route", r.Scenario+" "+r.Mode, c.scenario+" "+c.mode)
			contains(t, d.request(0).Messages[0].Content, "order-stuck", "order-audit")
			d.shop.got(c.calls...)
		})
	}
	t.Run("an invented input is asked for", func(t *testing.T) {
		d := newDesk(t, setup{model: script(say(`{"scenario":"order-stuck","inputs":{"orderId":"ORD-1001"}}`))})
		d.ask("a customer rang and is rather cross with us").is("needs_input")
		d.shop.got()
	})
	t.Run("a flag skips it", func(t *testing.T) {
		d := newDesk(t, setup{model: script(diagnose)})
		d.ask(vague, "--scenario", "order-stuck").is("answered", diagnosis)
		d.modelGot(1)
	})
	t.Run("a scenario of prose is guided", func(t *testing.T) {
		const guide = "Count the stock before you promise anything."
		d := newDesk(t, setup{model: script(call("get_stock", orderArguments), say("Yes."))})
		d.write("shop/scenarios/swap.yaml", fmt.Sprintf("{id: swap, asks: [can we swap it], guide: %q, tools: [get_stock]}", guide))
		equal(t, "mode", d.ask("can we swap ORD-1001", "--scenario", "swap").is("answered").Mode, "guided")
		contains(t, d.request(0).Messages[0].Content, guide)
		equal(t, "tools", strings.Join(d.request(0).Tools, " "), "ask_user get_stock")
	})
	t.Run("no scenario and no model", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.ask("tell me a joke").is("failed", "PLUMB_MODEL").lists()
	})
}
