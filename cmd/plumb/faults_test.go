package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

func TestAModelRecoversFromOneMistake(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mistake reply
		refused string // the tool that is listed as refused, if any
		told    string // what the correction must name
	}{
		"unknown tool":       {call("get_ordr", orderArguments), "get_ordr", "get_order"},
		"another's tool":     {call("get_stock", orderArguments), "get_stock", "get_stock"},
		"broken JSON":        {call("get_order", `{"orderId":"ORD-10`), "get_order", ""},
		"broken text call":   {say(`<tool_use><name>get_order</name><arguments>{"orderId":"ORD-10`), "get_order", ""},
		"missing argument":   {call("get_order", `{}`), "get_order", "orderId"},
		"wrong type":         {call("get_order", `{"orderId":{"id":"ORD-1001"}}`), "get_order", "orderId"},
		"invented id":        {call("get_order", `{"orderId":"ORD-1002"}`), "get_order", "ORD-1002"},
		"shortened id":       {call("get_order", `{"orderId":"ORD-100"}`), "get_order", "ORD-100"},
		"the example's id":   {call("get_order", `{"orderId":"ORD-5555"}`), "get_order", "ORD-5555"},
		"invented date":      {call("get_order", `{"orderId":"ORD-1001","date":"20250704"}`), "get_order", "20250704"},
		"the example's date": {call("get_order", `{"orderId":"ORD-1001","date":"20240305"}`), "get_order", "20240305"},
		"step out of order":  {callLog, "get_log", "get_order"},
		"answer too early":   {say("It is surely the weather."), "", "get_order"},
		"empty reply":        {reply{}, "", ""},
		"only reasoning":     {reply{Reasoning: "Let me think."}, "", ""},
		"endless reply":      {reply{Text: strings.Repeat("I will look at the order. ", 200), Hang: true}, "", ""},
		"cut in a call":      {reply{Calls: call("get_order", `{"orderId":"ORD-10`).Calls, Cut: true}, "", ""},
		"cut in the text":    {reply{Text: "The order is sur", Cut: true}, "", ""},
		"429":                {reply{Status: http.StatusTooManyRequests, Body: `{"error":{"message":"slow down"}}`, RetryAfter: "0"}, "", ""},
		"error inside a 200": {modeltest.Fail(http.StatusOK, "data: {\"error\":{\"message\":\"overloaded\",\"code\":503}}\n\n"), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(c.mistake, callOrder, callLog, diagnose)})
			r := d.ask(stuck, guided...).is("answered").by("model")
			equal(t, "answer", r.Answer, diagnosis)
			listed := []string{"get_order ok", "get_log ok"}
			if c.refused != "" {
				listed = append([]string{c.refused + " refused"}, listed...)
			}
			r.lists(listed...)
			d.shop.got(gotOrder, gotLog)
			contains(t, d.request(1).Last().Content, c.told)
		})
	}
}

func TestAModelThatNeverRecoversGivesAPartial(t *testing.T) {
	t.Parallel()
	for name, mistake := range map[string]reply{
		"unknown tool":     call("get_ordr", orderArguments),
		"broken JSON":      call("get_log", `{"orderId":"ORD-10`),
		"broken text call": say(`<tool_use><name>get_log</name><arguments>{"orderId":"ORD-10`),
		"missing argument": call("get_log", `{}`),
		"invented id":      call("get_log", `{"orderId":"ORD-1002"}`),
		"skipped step":     say("It is surely the weather."),
		"empty reply":      {},
		"cut stream":       {Text: "It is surely the weather", Cut: true},
		"429":              {Status: http.StatusTooManyRequests, Body: `{"error":{"message":"slow down"}}`, RetryAfter: "3600"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(callOrder, mistake)})
			r := d.ask(stuck, guided...).is("partial", "stuck").by("template")
			lacks(t, r.Answer, "weather", "tool_use")
			d.shop.got(gotOrder)
			if r.Usage.ModelCalls > 6 {
				t.Errorf("the model was given %d turns", r.Usage.ModelCalls)
			}
		})
	}
}

func TestLoopsEndInAWrapUp(t *testing.T) {
	t.Parallel()
	t.Run("the same call for ever", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, call("get_order", `{ "orderId" : "ORD-1001" }`))})
		d.ask(stuck, free...).is("partial", "stuck").by("template").
			lists("get_order ok", "get_order refused", "get_order refused", "get_order refused")
		d.shop.got(gotOrder)
	})
	t.Run("a cycle", func(t *testing.T) {
		d := newDesk(t, setup{model: func(r modeltest.Request) reply {
			if len(r.Tools) == 0 {
				return diagnose
			}
			return []reply{callOrder, callLog}[r.Number%2]
		}})
		d.ask(stuck, guided...).is("partial", diagnosis).by("model")
		d.shop.got(gotOrder, gotLog)
	})
	t.Run("one repeat is forgiven", func(t *testing.T) {
		d := newDesk(t, setup{model: script(together(callOrder, callOrder), callLog, diagnose)})
		d.ask(stuck, free...).is("answered").lists("get_order ok", "get_order refused", "get_log ok")
		d.shop.got(gotOrder, gotLog)
	})
}

func TestCallsAmongText(t *testing.T) {
	t.Parallel()
	const analysis = "First I will look the order up."
	for name, first := range map[string]reply{
		"text before a call": {Text: analysis, Calls: callOrder.Calls},
		"leaked as xml":      say(analysis + "\n<tool_use><name>get_order</name><arguments>" + orderArguments + "</arguments></tool_use>"),
		"leaked as hermes":   say(analysis + "\n<tool_call>\n{\"name\":\"get_order\",\"arguments\":" + orderArguments + "}\n</tool_call>"),
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(first, callLog, diagnose), modelKeys: "protocol: native"})
			r := d.ask(stuck, guided...).is("answered").lists("get_order ok", "get_log ok")
			equal(t, "answer", r.Answer, diagnosis)
			contains(t, r.stderr, analysis)
			d.shop.got(gotOrder, gotLog)

			messages := d.request(1).Messages
			sent, answered := messages[len(messages)-2], messages[len(messages)-1]
			if len(sent.Calls) != 1 || sent.Calls[0].ID == "" || sent.Calls[0].ID != answered.CallID {
				t.Errorf("the call %+v is not paired with its result %+v", sent, answered)
			}
		})
	}
}

func TestInventedQuotes(t *testing.T) {
	t.Parallel()
	const invention = "FATAL the warehouse has burnt down"
	invented := say("It cannot be sent.\n\n> " + invention)
	t.Run("rewritten", func(t *testing.T) {
		d := newDesk(t, setup{model: script(invented, diagnose)})
		r := d.ask(stuck).is("answered", diagnosis).by("model")
		lacks(t, r.stdout+r.stderr, invention)
		contains(t, d.request(1).Last().Content, invention)
		d.shop.got(gotOrder, gotLog)
	})
	t.Run("still wrong", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, callLog, invented)})
		r := d.ask(stuck, guided...).is("partial", invention+" [unverified]")
		equal(t, "unverified", strings.Join(r.Unverified, "|"), invention)
		d.modelGot(4)
	})
	t.Run("an invented id", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, say("ORD-1001 waits for PCL-7001 and PCL_9009_X."))})
		r := d.ask(stuck, free...).is("partial", "PCL_9009_X [unverified]")
		equal(t, "unverified", strings.Join(r.Unverified, "|"), "PCL_9009_X")
	})
	t.Run("the example's quote", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, callLog, say("> ERROR the warehouse is closed"), diagnose)})
		d.ask(stuck, guided...).is("answered", diagnosis)
	})
}

func TestFailingTools(t *testing.T) {
	t.Parallel()
	const busy = "503 service unavailable"
	t.Run("errs once", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.shop.on(gotLog, fails(busy))
		d.ask(stuck).is("answered", logLine).lists("get_order ok", "get_log error", "get_log ok")
		d.shop.got(gotOrder, gotLog, gotLog)
	})
	t.Run("errs twice", func(t *testing.T) {
		d := newDesk(t, setup{model: script(callOrder, callLog, callLog, say("All is well."))})
		d.shop.on(gotLog, fails(busy), fails(busy))
		d.ask(stuck, guided...).is("partial", "get_log", busy).lists("get_order ok", "get_log error", "get_log error", "get_log refused")
		d.shop.got(gotOrder, gotLog, gotLog)
		contains(t, d.request(2).Last().Content, busy)
	})
	t.Run("errs for good", func(t *testing.T) {
		d := newDesk(t, setup{model: script(say("All is well."))})
		d.shop.on(gotOrder, fails("permission denied"))
		d.ask(stuck).is("partial", "permission denied").by("template")
		d.shop.got(gotOrder)
		d.modelGot(0)
	})
	t.Run("one item of each errs", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.shop.on(gotFirst, fails("no such parcel"))
		d.ask("audit ORD-1001").is("partial", "? and York", "no such parcel")
		d.shop.gotInAnyOrder(gotOrder, gotStock, gotFirst, gotSecond, gotLog)
	})
	t.Run("hangs", func(t *testing.T) {
		d := newDesk(t, setup{more: "tools: {get_log: {tool_time: 100ms}}"})
		d.shop.on(gotLog, d.shop.hang, d.shop.hang)
		d.ask(stuck).is("partial", "stuck", "get_log", "100ms").lists("get_order ok", "get_log error", "get_log error")
	})
	t.Run("dies once", func(t *testing.T) {
		d := newDesk(t, setup{transport: "stdio"})
		d.shop.on(gotLog, d.shop.die)
		d.ask(stuck).is("answered", logLine).lists("get_order ok", "get_log error", "get_log ok")
		d.shop.got(gotOrder, gotLog, gotLog)
	})
	t.Run("dies twice", func(t *testing.T) {
		d := newDesk(t, setup{transport: "stdio"})
		d.shop.on(gotLog, d.shop.die, d.shop.die)
		d.ask(stuck).is("partial", "stuck", "get_log")
		d.shop.got(gotOrder, gotLog, gotLog)
	})
	t.Run("a write errs", func(t *testing.T) {
		d := newDesk(t, setup{})
		d.shop.on(gotRefund, fails(busy))
		d.resume(d.ask("refund ORD-1001").RunID, "--approve").is("partial", busy)
		d.shop.got(gotOrder, gotRefund, gotOrder)
	})
	t.Run("a write dies", func(t *testing.T) {
		d := newDesk(t, setup{transport: "stdio"})
		d.shop.on(gotRefund, d.shop.die)
		d.resume(d.ask("refund ORD-1001").RunID, "--approve").is("partial", "unknown").lists("get_order ok", "refund_order unknown", "get_order ok")
		d.shop.got(gotOrder, gotRefund, gotOrder)
	})
	t.Run("a write hangs", func(t *testing.T) {
		d := newDesk(t, setup{more: "tools: {refund_order: {tool_time: 100ms}}"})
		d.shop.on(gotRefund, d.shop.hang)
		d.resume(d.ask("refund ORD-1001").RunID, "--approve").is("partial", "unknown").lists("get_order ok", "refund_order unknown", "get_order ok")
	})
}
