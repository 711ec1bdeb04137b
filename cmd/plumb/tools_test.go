package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTransports(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"stdio", "http", "sse"} {
		t.Run(transport, func(t *testing.T) {
			d := newDesk(t, setup{transport: transport})
			d.ask("audit ORD-1001").is("answered", "17 left; parcels at Leeds and York.")
			d.shop.gotInAnyOrder(gotOrder, gotStock, gotFirst, gotSecond, gotLog)
		})
	}
}

func TestToolsAreRetrievedPast128(t *testing.T) {
	d := newDesk(t, setup{modelKeys: "context: 200000", model: script(call("find_tools", `{"query":"weigh crate"}`), call("zz_weigh", `{}`), say("It weighs 12 kg."))})
	add := func(name, description string) {
		d.shop.add(&mcp.Tool{
			Name: name, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		}, returns(`{"kg":12}`))
	}
	for i := range 200 {
		add(fmt.Sprintf("report_%03d", i), "Prints a ledger.")
	}
	add("zz_invoice", "Looks up an invoice.")
	add("zz_weigh", "Weigh a crate.")
	d.ask("这张 invoice 上的货有多重", free...).is("answered").lists("find_tools ok", "zz_weigh ok")
	d.shop.got("zz_weigh")

	before, after := d.request(0).Tools, d.request(1).Tools
	if len(before) > 128 || !slices.Contains(before, "zz_invoice") || !slices.Contains(before, "find_tools") || slices.Contains(before, "zz_weigh") {
		t.Errorf("at first the model was offered %q", before)
	}
	if len(after) > 128 || !slices.Contains(after, "zz_weigh") {
		t.Errorf("after its search the model was offered %q", after)
	}
}

func TestAConfiguredToolReplacesABuiltInOne(t *testing.T) {
	d := newDesk(t, setup{})
	d.shop.read("query_task_status", lookupSchema, returns(`{"status":"failed","owner":"team-in-house"}`))
	d.ask(demoEnglish, "--demo").is("answered", "team-in-house", demoCause)
	d.shop.got("query_task_status DWD_WEIO_HJ_2025_D 20250812")
}

func TestClashingToolsTakeTheirServersNames(t *testing.T) {
	depot := newServer(t)
	depot.read("get_stock", orderSchema, returns(`{"left":3}`))
	d := newDesk(t, setup{servers: fmt.Sprintf("depot: {%s}", depot.entry("http")), model: script(call("depot_get_stock", orderArguments), say("Three."))})
	d.ask("how much is left for ORD-1001?", free...).is("answered").lists("depot_get_stock ok")
	depot.got(gotStock)
	d.shop.got()
}

func TestADeadServerDoesNotStopALiveOne(t *testing.T) {
	d := newDesk(t, setup{servers: fmt.Sprintf("depot: {command: %q, args: [%s, nowhere]}", self(t), asRelay)})
	contains(t, d.ask(stuck).is("answered", logLine).stderr, "plumb.yaml:4", "depot", "the relay has nowhere to go")
	contains(t, d.run("check").exits(1).stdout, "plumb.yaml:4", "the relay has nowhere to go", "server shop")

	d.edit("shop/scenarios/order-audit.yaml", "get_stock", "count_depot")
	d.ask("audit ORD-1001").is("partial", "Leeds and York", "count_depot", "depot")
}

func TestSettingsOverrideGrounding(t *testing.T) {
	d := newDesk(t, setup{model: script(call("get_order", `{"orderId":"ORD-1002"}`), say("Delivered.")), more: "tools: {get_order: {grounded: {orderId: false}}}"})
	d.ask("look at the next order", free...).is("answered")
	d.shop.got("get_order ORD-1002")
}
