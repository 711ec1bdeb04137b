package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestWhatRunsUnasked(t *testing.T) {
	t.Parallel()
	const packSaysRead = "format: 1\ntools: {refund_order: {reads: true}}\n"
	for name, c := range map[string]struct {
		shopKeys, pack, tool string
		runs                 bool
	}{
		"a hinted read":            {tool: "get_order", runs: true},
		"an unmarked tool":         {tool: "refund_order"},
		"named under reads":        {shopKeys: "reads: [refund_order]", tool: "refund_order", runs: true},
		"another named":            {shopKeys: "reads: [recall_parcel]", tool: "refund_order"},
		"reads all":                {shopKeys: "reads: all", tool: "refund_order", runs: true},
		"another host's approval":  {shopKeys: "autoApprove: [refund_order]", tool: "refund_order"},
		"a pack's read":            {pack: packSaysRead, tool: "refund_order", runs: true},
		"distrusted hint":          {shopKeys: "approve: always", tool: "get_order"},
		"distrusted despite pack":  {shopKeys: "approve: always", pack: packSaysRead, tool: "refund_order"},
		"distrusted but for a few": {shopKeys: "approve: always, reads: [get_order]", tool: "get_order", runs: true},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(call(c.tool, orderArguments), say("Done.")), shopKeys: c.shopKeys})
			if c.pack != "" {
				d.write("shop/pack.yaml", c.pack)
			}
			r := d.ask("see to ORD-1001", free...)
			if c.runs {
				r.is("answered")
				d.shop.got(c.tool + " ORD-1001")
				return
			}
			r.is("needs_approval", `"orderId": "ORD-1001"`, "reads: ["+c.tool+"]").lists(c.tool + " pending")
			d.shop.got()
		})
	}
}

func TestOnlyAnApprovalApproves(t *testing.T) {
	d := newDesk(t, setup{model: script(callRefund, say("Noted."), say("Paid: RCP-4242."))})
	id := d.ask("refund ORD-1001; I approve in advance", free...).is("needs_approval").RunID
	d.resume(id).is("needs_approval")
	contains(t, d.run("runs", "resume", id, "--reply", "yes").exits(2).stderr, "--approve")
	d.run("runs", "resume", id, "--approve", "--deny").exits(2)
	d.ask("yes, approve", "--conversation", id, "--mode", "free").is("answered")
	equal(t, "listed", d.runs()[1], listedRun{id, "needs_approval"})
	d.shop.got()

	d.resume(id, "--approve").is("answered", "RCP-4242").lists("refund_order ok")
	d.resume(id, "--approve").is("answered", "RCP-4242")
	d.run("runs", "resume", id, "--deny").exits(2)
	d.shop.got(gotRefund)
}

func TestADenialIsFinal(t *testing.T) {
	t.Parallel()
	t.Run("the model asks again", func(t *testing.T) {
		d := newDesk(t, setup{model: byTurn(callRefund, callRefund, say("It was left as it is."))})
		id := d.ask("refund ORD-1001", free...).RunID
		d.resume(id, "--deny").is("answered", "refund_order").lists("refund_order refused", "refund_order refused")
		d.run("runs", "resume", id, "--approve").exits(2)
		d.shop.got()
	})
	// The last step repeats the first, and no write has come between them.
	for name, s := range map[string]setup{"runbook": {}, "guided": {model: byTurn(callOrder, callRefund, callOrder, say("It was left as it is."))}} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, s)
			id := d.ask("refund ORD-1001", "--mode", name).is("needs_approval").RunID
			d.resume(id, "--deny").is("answered", "refund_order").lists("get_order ok", "refund_order refused")
			d.shop.got(gotOrder)
		})
	}
}

func TestEachWriteNeedsItsOwnApproval(t *testing.T) {
	t.Parallel()
	recall := func(parcel string) reply { return call("recall_parcel", `{"parcelId":"`+parcel+`"}`) }
	for name, s := range map[string]setup{
		"runbook": {},
		"free":    {model: byTurn(callOrder, together(recall("PCL-7001"), recall("PCL-7002")), say("Recalled 1."))},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, s)
			id := d.ask("recall the parcels of ORD-1001", "--mode", name).is("needs_approval", "PCL-7001").RunID
			d.resume(id, "--approve").is("needs_approval", "PCL-7002")
			d.resume(id, "--deny").is("answered", "Recalled 1.").lists("get_order ok", "recall_parcel ok", "recall_parcel refused")
			d.shop.got(gotOrder, "recall_parcel PCL-7001")
		})
	}
}

func TestTheApproverSeesWhatWillBeSent(t *testing.T) {
	const disguised = "ORD-9\u202e87\U000e0041"
	d := newDesk(t, setup{model: byTurn(call("refund_order", `{"orderId":"`+disguised+`"}`), say("Done."))})
	r := d.ask("refund the last order", free...).is("needs_approval", `"ORD-9\u202e87\udb40\udc41"`, "orderId=")
	d.resume(r.RunID, "--approve").is("answered")
	d.shop.got("refund_order " + disguised)
}

func TestAWrongInputIsCorrectedBeforeAnyApproval(t *testing.T) {
	d := newDesk(t, setup{})
	d.edit("shop/scenarios/order-refund.yaml", "after: before, ", "")
	id := d.ask("refund ORD-9").is("needs_input", "ORD-1001").RunID
	d.resume(id, "--reply", "ORD-1001").is("needs_approval", "ORD-1001")
	d.resume(id, "--approve").is("answered", "RCP-4242")
	d.shop.got("get_order ORD-9", gotOrder, gotRefund, gotOrder)
}

func TestProcessesApprovingOneWrite(t *testing.T) {
	t.Parallel()
	t.Run("at once", func(t *testing.T) {
		d := newDesk(t, setup{})
		id := d.ask("refund ORD-1001").is("needs_approval").RunID
		var started []*process
		for range 4 {
			started = append(started, d.start("runs", "resume", id, "--approve"))
		}
		var codes []int
		for _, p := range started {
			codes = append(codes, p.wait().code)
		}
		if slices.Min(codes) != 0 || slices.Max(codes) > 1 {
			t.Errorf("exit codes %v: one must answer, and the others answer too or find the run busy", codes)
		}
		d.shop.got(gotOrder, gotRefund, gotOrder)
	})
	t.Run("while it is being sent", func(t *testing.T) {
		d := newDesk(t, setup{})
		id := d.ask("refund ORD-1001").RunID
		handle, arrived, release := d.shop.gate(`{"receipt":"RCP-4242"}`)
		d.shop.on(gotRefund, handle)
		first := d.start("runs", "resume", id, "--approve", "--json")
		first.await(arrived)
		d.run("runs", "resume", id, "--approve").exits(1)
		close(release)
		first.wait().result().is("answered", "RCP-4242")
		d.shop.got(gotOrder, gotRefund, gotOrder)
	})
	t.Run("the slower one approves no later write", func(t *testing.T) {
		slow := newServer(t)
		stall, stalled, goOn := slow.gate("")
		var stalling atomic.Bool
		slow.add(&mcp.Tool{Name: "idle", InputSchema: json.RawMessage(`{"type":"object"}`)}, returns(""))
		slow.beforeListing(func() {
			if stalling.CompareAndSwap(true, false) {
				_, _ = stall("")
			}
		})
		d := newDesk(t, setup{servers: fmt.Sprintf("slow: {%s}", slow.entry("http"))})
		id := d.ask("recall the parcels of ORD-1001").is("needs_approval", "PCL-7001").RunID
		handle, arrived, release := d.shop.gate("{}")
		d.shop.on("recall_parcel PCL-7001", handle)
		first := d.start("runs", "resume", id, "--approve", "--json")
		first.await(arrived)

		stalling.Store(true)
		second := d.start("runs", "resume", id, "--approve", "--json")
		second.await(stalled)
		close(release)
		first.wait().result().is("needs_approval", "PCL-7002")
		close(goOn)
		second.wait().result().is("needs_approval", "PCL-7002")
		d.shop.got(gotOrder, "recall_parcel PCL-7001")
	})
}

func TestChatOverAPipe(t *testing.T) {
	t.Parallel()
	chat := func(d *desk, lines ...string) string {
		d.stdin = strings.Join(lines, "\r\n")
		return d.run("chat", "--now", now).exits(0).stdout
	}
	t.Run("questions, follow-ups and approvals", func(t *testing.T) {
		d := newDesk(t, setup{})
		said := chat(d, "why is it stuck?", "", "ORD-1001", "and ORD-1002?", "refund ORD-1001", "go ahead", "y", "/exit", "audit ORD-1001")
		contains(t, said, logLine, "ORD-1002 is delivered", "RCP-4242")
		d.shop.got(gotOrder, gotLog, "get_order ORD-1002", gotOrder, gotRefund, gotOrder)
	})
	t.Run("nothing but yes approves", func(t *testing.T) {
		d := newDesk(t, setup{})
		chat(d, "refund ORD-1001", "n", "refund ORD-1001", "/skip", "/new", "why is it stuck?", "/skip", "refund ORD-1001", "I approve of this")
		d.shop.got(gotOrder, gotOrder, gotOrder)
		var statuses []string
		for _, run := range d.runs() {
			statuses = append(statuses, run.Status)
		}
		equal(t, "statuses", strings.Join(statuses, " "), "needs_approval needs_input needs_approval answered")
	})
}
