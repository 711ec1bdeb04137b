package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const (
	demoChinese = "任务：DWD_WEIO_HJ_2025_D，日期 20250812 失败的原因是什么"
	demoEnglish = "why did DWD_WEIO_HJ_2025_D fail on 2025-08-12?"
	demoCause   = `Invalid Value "1" for decimal(3,3)`
)

func TestTheDemoNeedsNoModel(t *testing.T) {
	t.Parallel()
	for question, inOrder := range map[string][]string{
		demoChinese: {"decimal(3,3)", "重跑", "dw-trade", "\n> ", "**" + demoCause + "**", "ALTER TABLE", "集群管理员"},
		demoEnglish: {"decimal(3,3)", "rerun", "dw-trade", "\n> ", "**" + demoCause + "**", "ALTER TABLE", "cluster administrator"},
	} {
		t.Run(question, func(t *testing.T) {
			out := emptyDesk(t).run("ask", "--demo", question).exits(0)
			contains(t, out.stderr, "task-failed", "query_task_status", "fetch_task_error_log")
			rest := out.stdout
			for _, part := range inOrder {
				contains(t, rest, part)
				_, rest, _ = strings.Cut(rest, part)
			}
		})
	}
	t.Run("no log is read for a task that did not fail", func(t *testing.T) {
		emptyDesk(t).ask("ODS_ORDER_D 昨天为啥挂了", "--demo").is("answered", "没有失败").lists("query_task_status ok")
	})
	t.Run("an ambiguous name gets candidates", func(t *testing.T) {
		d := emptyDesk(t)
		id := d.ask("why did export_daily fail yesterday?", "--demo").is("needs_input", "growth/exports/export_daily").RunID
		d.resume(id, "--reply", "growth/exports/export_daily").is("answered", "dw-growth")
	})
	t.Run("nothing is loaded without the flag", func(t *testing.T) {
		emptyDesk(t).ask(demoEnglish).is("failed", "--demo").lists()
	})
}

func TestTheJSONContract(t *testing.T) {
	d := newDesk(t, setup{model: script(diagnose)})
	d.stdin = stuck + "\n"
	fields := decode[map[string]json.RawMessage](t, d.ask("-").is("answered").stdout)
	for name, want := range map[string]string{
		"status": `"answered"`, "scenario": `"order-stuck"`, "mode": `"runbook"`, "written_by": `"model"`, "unverified": `[]`,
		"tool_calls": `[{"name":"get_order","arguments":{"orderId":"ORD-1001"},"status":"ok"},{"name":"get_log","arguments":{"orderId":"ORD-1001"},"status":"ok"}]`,
	} {
		equal(t, name, strings.Join(strings.Fields(string(fields[name])), ""), want)
	}
	usage := decode[map[string]int](t, string(fields["usage"]))
	if usage["model_calls"] != 1 || usage["input_tokens"] == 0 || usage["output_tokens"] == 0 {
		t.Errorf("usage is %v", usage)
	}
	equal(t, "no calls", string(decode[map[string]json.RawMessage](t, d.ask("hello", free...).stdout)["tool_calls"]), "[]")
}

func TestRuns(t *testing.T) {
	d := newDesk(t, setup{})
	equal(t, "an empty list", d.run("runs", "list", "--json").exits(0).stdout, "[]\n")
	first, second := d.ask(stuck), d.ask("refund ORD-1001")
	equal(t, "newest first", [2]listedRun(d.runs()), [2]listedRun{{second.RunID, "needs_approval"}, {first.RunID, "answered"}})
	table := d.run("runs", "list", "--limit", "1").exits(0).stdout
	contains(t, table, second.RunID, "needs_approval", "refund ORD-1001")
	lacks(t, table, first.RunID)
	contains(t, d.run("runs", "show", first.RunID).exits(0).stdout, stuck, "get_order", "get_log", first.Answer)
	equal(t, "the stored answer", d.run("runs", "show", first.RunID, "--json").exits(0).result().Answer, first.Answer)
}

func TestInitThenCheckThenAsk(t *testing.T) {
	d := emptyDesk(t)
	_, suggested, _ := strings.Cut(d.run("init", "ours").exits(0).stdout, "plumb ask ")
	d.dir = filepath.Join(d.dir, "ours")
	d.edit("pack/scenarios/task-status.yaml", "id: task-status", "id: our-status")
	d.run("init").refusal("already exists")
	lacks(t, d.run("check").exits(0).stdout, "warn", "FAIL")
	d.ask(strings.Trim(suggested, "\"\n")).is("answered", "\n> ").lists("query_task_status ok", "fetch_task_error_log ok")
	equal(t, "scenario", d.ask("what is the status of daily_report on 2025-08-12?").is("answered", "failed").Scenario, "our-status")
}

func TestOnlyCheckProbes(t *testing.T) {
	d := newDesk(t, setup{model: script(say("OK")), shopKeys: "reads: [get_ordr]"})
	contains(t, d.run("check").exits(0).stdout, "model scripted", "server shop", "order-audit", `"get_ordr"`)
	d.modelGot(1)
	d.shop.got()
	d.ask(stuck).is("answered")
	d.modelGot(2)
}

func TestCompletionAndVersion(t *testing.T) {
	d := newDesk(t, setup{})
	contains(t, d.run("completion", "bash").exits(0).stdout, "__complete")
	contains(t, d.run("__complete", "ask", "--scenario", "").exits(0).stdout, "order-stuck\n", "order-audit\n")
	contains(t, d.run("__complete", "ask", "--mode", "").exits(0).stdout, "guided\n")
	id := d.ask(stuck).RunID
	contains(t, d.run("__complete", "runs", "resume", "").exits(0).stdout, id)
	contains(t, d.run("version").exits(0).stdout, "plumb ")
}

// refusal checks that bad input gets exit code 2 and one message, which names the given parts.
func (o output) refusal(parts ...string) {
	o.t.Helper()
	o.exits(2)
	equal(o.t, "messages in "+o.stderr, strings.Count("\n"+o.stderr, "\nplumb: "), 1)
	contains(o.t, o.stderr, parts...)
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	for line, names := range map[string]string{
		"aks why":                              `"ask"`,
		"ask":                                  "question",
		"ask -":                                "empty",
		"ask why --mod free":                   "--mod",
		"ask why --mode guidd":                 "guided",
		"ask why --mode free":                  "PLUMB_MODEL",
		"ask why --protocol xlm":               "xml",
		"ask why --demo --scenario task-faild": "task-failed",
		"ask why --now yesterday":              "RFC 3339",
		"ask why --config absent.yaml":         "absent.yaml",
		"runs lst":                             `"list"`,
		"runs show nosuchrun":                  "nosuchrun",
		"runs resume nosuchrun --json":         "nosuchrun",
	} {
		t.Run(line, func(t *testing.T) {
			out := emptyDesk(t).run(strings.Fields(line)...)
			out.refusal(names)
			equal(t, "standard output", out.stdout, "")
		})
	}
}

func TestWrongFiles(t *testing.T) {
	t.Parallel()
	const scenario = "shop/scenarios/order-stuck.yaml"
	for name, c := range map[string]struct {
		file, old, replacement string
		names                  []string
	}{
		"a misspelt key":         {"plumb.yaml", "packs:", "pakcs:", []string{"plumb.yaml:1", "pakcs", `"packs"`}},
		"an unset variable":      {"plumb.yaml", "./shop", `"${NO_SUCH_VARIABLE}"`, []string{"plumb.yaml:1", "NO_SUCH_VARIABLE"}},
		"a missing pack":         {"plumb.yaml", "./shop", "./shpo", []string{"plumb.yaml:1", "shpo"}},
		"a pack's misspelt key":  {scenario, "recall:", "recal:", []string{"order-stuck.yaml:16", `"recall"`}},
		"a step with no tool":    {scenario, "    tool: get_log\n", "", []string{"order-stuck.yaml:12", "tool:"}},
		"a step's misspelt tool": {scenario, "get_log", "get_lgo", []string{"order-stuck.yaml:14", "get_lgo", `"get_log"`}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, setup{})
			d.edit(c.file, c.old, c.replacement)
			d.run("ask", stuck).refusal(c.names...)
			checked := d.run("check").exits(2)
			contains(t, checked.stdout+checked.stderr, c.names...)
			d.shop.got()
		})
	}
}
