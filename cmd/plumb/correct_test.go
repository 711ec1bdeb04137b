package main

import (
	"strings"
	"testing"
)

const lookupSchema = `{"type":"object","properties":{
	"taskId":{"type":"string"},"table":{"type":"string"},"path":{"type":"string"},"ids":{"type":"array","items":{"type":"string"}},
	"date":{"type":"string"},"start_date":{"type":"string"},"end_date":{"type":"string"},
	"query":{"type":"string"},"sql":{"type":"string"},"limit":{"type":"integer"},"verbose":{"type":"boolean"},
	"state":{"type":"string","enum":["RUN_FAILED","RUN_OK"]},"queue":{"type":"string","default":"root.default"},"cursor":{"type":"string"}}}`

func TestCorrectCallsAreNotRefused(t *testing.T) {
	t.Parallel()
	const earlier = `{"upstream":["ODS_PAY_D"],"db":"dw","name":"refunds","next_page_token":"eyJvIjoxMDB9","failed_at":"2025-07-30T02:11:00+08:00","appId":9007199254740993}`
	for _, c := range []struct{ name, question, arguments, arrives string }{
		{"an id between Chinese words", "任务ODS_USER_D失败了", `{"taskId":"ODS_USER_D"}`, "ODS_USER_D"},
		{"a Chinese name", "帮我看看会员积分日汇总怎么了", `{"taskId":"会员积分日汇总"}`, "会员积分日汇总"},
		{"an id before a full stop", "Look at DWD_CART_D.", `{"taskId":"DWD_CART_D"}`, "DWD_CART_D"},
		{"part of a qualified name", "how big is dw.orders?", `{"table":"orders"}`, "orders"},
		{"a name joined from a result", "how big is that table?", `{"table":"dw.refunds"}`, "dw.refunds"},
		{"an id from a result", "上游是哪个任务", `{"taskId":"ODS_PAY_D"}`, "ODS_PAY_D"},
		{"a long number from a result", "look at its application", `{"taskId":9007199254740993}`, "9007199254740993"},
		{"a list of ids", "对比 A_1、B_2", `{"ids":["A_1","B_2"]}`, `["A_1","B_2"]`},
		{"a paging cursor", "show them all", `{"cursor":"eyJvIjoxMDB9"}`, "eyJvIjoxMDB9"},
		{"昨天", "昨天有哪些任务失败", `{"date":"20250812"}`, "20250812"},
		{"上周五", "上周五有哪些任务失败", `{"date":"2025-08-08"}`, "2025-08-08"},
		{"8月3号", "8月3号有哪些任务失败", `{"date":"20250803"}`, "20250803"},
		{"上个月", "上个月有哪些任务失败", `{"start_date":"2025-07-01","end_date":"2025-07-31"}`, "2025-07-01 2025-07-31"},
		{"yesterday", "what failed yesterday?", `{"date":"2025-08-12"}`, "2025-08-12"},
		{"another layout, as a number", "what failed on 2025/8/3?", `{"date":20250803}`, "20250803"},
		{"a day from a result", "what else failed that day?", `{"date":"20250730"}`, "20250730"},
		{"a path with a day", "list /data/orders for yesterday", `{"path":"/data/orders/dt=20250812"}`, "/data/orders/dt=20250812"},
		{"free text and SQL", "为什么这么慢", `{"query":"spark.sql.shuffle.partitions skew","sql":"select count(*) from t_1"}`, "select count(*) from t_1 spark.sql.shuffle.partitions skew"},
		{"a limit and a switch, as strings", "show the latest failures", `{"limit":"50","verbose":"true"}`, "true 50"},
		{"the schema's own values", "哪些失败了", `{"state":"RUN_FAILED","queue":"root.default"}`, "RUN_FAILED root.default"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t, setup{model: script(call("context", `{}`), call("lookup", c.arguments), say("OK."))})
			d.shop.read("context", `{"type":"object"}`, returns(earlier))
			d.shop.read("lookup", lookupSchema, returns("[]"))
			d.ask(c.question, free...).is("answered").lists("context ok", "lookup ok")
			d.shop.got("context", "lookup "+c.arrives)
		})
	}
}

func TestCorrectAnswersAreNotSentBack(t *testing.T) {
	t.Parallel()
	for question, answers := range map[string][]string{
		"why is ORD-1001 stuck yesterday?": {
			"> ERROR carrier rejected the label: **postcode 99999 is unknown**",
			"> ERROR carrier rejected … is unknown",
			"> Log line 12: " + logLine,
			"> Line 12: `" + logLine + "`",
			"> ERROR carrier rejected\n> the label:   postcode 99999 is unknown",
			"> Correct the address with the form FORM-ADDR-7.",
			"On 2025-08-12, get_log showed that PCL-7001 and PCL-7002 of ORD\\-1001 are held.",
			"Set `carrier.retry_limit=3`, then run:\n\n```sql\nUPDATE ship_to SET post_code = '10115' WHERE id = 7;\n```",
		},
		"ORD-1001 昨天为什么卡住了": {
			"订单ORD-1001的包裹PCL-7001被退回（2025年8月12日）。",
			"> 日志第 12 行：ERROR carrier rejected the label……**99999** is unknown",
			"> ORD-1001 昨天为什么卡住了",
			"| 包裹 | 状态 |\n|---|---|\n| `PCL-7002` | stuck |",
			"建议执行：\n\n```bash\nshopctl relabel --order ORD-1001 --dry_run\n```",
		},
	} {
		t.Run(question, func(t *testing.T) {
			answer := strings.Join(answers, "\n\n")
			d := newDesk(t, setup{model: script(say(answer))})
			equal(t, "answer", d.ask(question).is("answered").Answer, answer)
			d.modelGot(1)
		})
	}
}
