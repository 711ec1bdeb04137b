package guard

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
)

// groundedNow is Friday, 15 August 2025, in Shanghai.
var groundedNow = time.Date(2025, 8, 15, 21, 50, 0, 0, time.FixedZone("CST", 8*3600))

// groundedCall is a call made after some words and a result. schema describes the
// one argument.
type groundedCall struct{ user, result, arguments, schema string }

func (c groundedCall) unsourced() []Value {
	s := NewSources(groundedNow)
	s.AddUser(c.user, groundedNow)
	s.AddResult(c.result)
	s.AddNames("DWD_EXAMPLE_D")
	schema := `{}`
	if c.schema != "" {
		schema = `{"$defs":{"env":{"enum":["prod-1"]},"loop":{"$ref":"#/$defs/loop"}},"additionalProperties":` + c.schema + `}`
	}
	return s.Unsourced(json.RawMessage(schema), json.RawMessage(c.arguments), nil)
}

var correctCalls = []groundedCall{
	{user: "任务ODS_PAY_D失败了", arguments: `{"taskId":"ODS_PAY_D"}`},
	{user: "why did ods_pay_d fail?", arguments: `{"taskId":"ODS_PAY_D"}`},
	{user: "查一下ＯＤＳ＿ＰＡＹ＿Ｄ", arguments: `{"taskId":"ODS_PAY_D"}`},
	{user: `看看 ODS\_PAY\_D`, arguments: `{"taskId":"ODS_PAY_D"}`},
	{user: "任务订单日汇总为啥挂了", arguments: `{"任务名称":"订单日汇总"}`},
	{user: "describe dw.orders.", arguments: `{"table":"orders","db":"dw"}`},
	{user: "订单4711怎么了", arguments: `{"orderId":4711}`},
	{user: "see #4711", arguments: `{"ticket":4711.0}`},
	{user: "ticket 1.0", arguments: `{"ticket":1.0}`},
	{user: "did Daily  Sales Report run?", arguments: `{"name":"Daily Sales Report"}`},
	{user: "A_1 和 B_2", arguments: `{"ids":"A_1, B_2"}`},
	{user: "open /d/my%20report.txt", arguments: `{"path":"/d/my report.txt"}`},
	{user: "打开 /d/报表.txt", arguments: `{"path":"/d/%E6%8A%A5%E8%A1%A8.txt"}`},
	{user: `read C:\new\table.txt`, arguments: `{"path":"C:\\new\\table.txt"}`},
	{user: "list /srv/logs", result: `[FILE] app.log`, arguments: `{"path":"/srv/logs/app.log"}`},
	{user: "list /srv/logs", arguments: `{"path":"/srv/logs/**/*.log"}`},
	{user: "昨天的", result: `logs/ODS_D/20250801.log`, arguments: `{"path":"logs/ODS_D/20250814.log"}`},
	{user: "昨天的分区", arguments: `{"partition":"dt=20250814"}`},
	{result: `{"project":"数仓","workflow":"daily","task":"load"}`, arguments: `{"taskId":"数仓/daily/load"}`},
	{result: `{"db":"dw","tables":["orders"]}`, arguments: `{"table":"dw.orders"}`},
	{result: `{"id":9007199254740993}`, arguments: `{"id":9007199254740993}`},
	{result: `{"log":"failed:\nODS_A_D\tgone"}`, arguments: `{"taskId":"ODS_A_D"}`},
	{result: `{"body":"{\"name\":\"\\u8ba2\\u5355_D\"}"}`, arguments: `{"name":"订单_D"}`},
	{result: `{"ODS_K_D":{"state":"fai`, arguments: `{"taskId":"ODS_K_D"}`},
	{result: "\x1b[31mODS_C_D\x1b[0m", arguments: `{"taskId":"ODS_C_D"}`},
	{result: `{"next":"eyJvIjoyfQ=="}`, arguments: `{"cursor":"eyJvIjoyfQ=="}`},
	{arguments: `{"path":".","dir":"/","name":"","token":"***","owner":null,"pattern":"ODS_*"}`},
	{arguments: `{"limit":50,"offset":1000,"pageNumber":3,"maxFiles":20,"amount":4711.5,"force":true,"depth":"3","foo":20}`},
	{arguments: `{"query":"DWD_X_D OOM 20250101","sql":"select * from t_1","message":"请看 INC-1","keywords":["a_b_1"]}`},
	{arguments: `{"sortOrder":"desc","orderBy":"created_at","order":"asc","format":"x_y_1","timeZone":"Asia/Shanghai"}`},
	{user: "北京天气", arguments: `{"city":"Beijing","window":"15m","accept":"text/csv","hash":"SHA-256","why":"It is 5 a.m. here"}`},
	{arguments: `{"lineFrom":100,"start":0,"end":200,"since":"24h","from":"now-1h","to":"now","date":"latest","time":"03:00"}`},
	{arguments: `{"name":"prod-1"}`, schema: `{"anyOf":[{"$ref":"#/$defs/loop"},{"type":"null"},{"$ref":"#/$defs/env"}]}`},
	{arguments: `{"clusters":["c_1"]}`, schema: `{"items":{"const":"c_1"}}`},
	{arguments: `{"queue":"root.default"}`, schema: `{"default":"root.default"}`},
	{arguments: `{"cluster":"east-2"}`, schema: `{"description":"One of east-1, east-2. Ids look like c-9."}`},
	{arguments: `{"cluster":"bj_02"}`, schema: `{"description":"集群，可选 bj_01、bj_02"}`},
	{arguments: `{"user":"me"}`, schema: `{"description":"A login, e.g. team-a. Use 'me' for the caller."}`},
	{user: "昨天为啥挂了", arguments: `{"date":"20250814"}`},
	{user: "昨天为啥挂了", arguments: `{"date":20250814}`},
	{user: "yesterday", arguments: `{"date":"yesterday"}`},
	{user: "8月12号", arguments: `{"date":"2025-08-12","month":"202508","day":"12.08.2025"}`},
	{user: "last Friday", arguments: `{"start":"2025-08-08 00:00:00","end":"2025-08-09T00:00:00+08:00"}`},
	{user: "yesterday", arguments: `{"from":"2025-08-13T16:00:00Z","to":"2025-08-14T15:59:59.999Z"}`},
	{user: "yesterday", arguments: `{"startTime":1755100800,"endMs":1755187200000}`},
	{user: "上周", arguments: `{"dates":["20250804","20250807"],"dateRange":["2025-08-04","2025-08-11"]}`},
	{user: "上个月", arguments: `{"month":"2025-07","created":{"gte":"2025-07-01","lt":"2025-08-01"}}`},
	{user: "最近7天", arguments: `{"startDate":"2025-08-08","endDate":"2025-08-15"}`},
	{user: "failing since Monday", arguments: `{"date":"20250815"}`},
	{user: "现在跑完了吗", arguments: `{"date":"20250815"}`},
	{user: "on 01/02/2025", arguments: `{"date":"20250201"}`},
	{user: "Aug 1-5", arguments: `{"period":"2025-08-01~2025-08-05"}`},
	{result: `{"at":"2025-08-03T01:00:00+08:00"}`, arguments: `{"date":"20250803"}`},
	{result: `{"log":"x\n25/08/03 03:14:15 INFO"}`, arguments: `{"date":"2025-08-03"}`},
	{result: `{"startTime":1755100800000}`, arguments: `{"date":"20250814"}`},
}

var wrongCalls = []groundedCall{
	{user: "任务ODS_PAY_D失败了", arguments: `{"taskId":"ODS_PAY"}`},
	{user: "任务ODS_PAY_D失败了", arguments: `{"taskId":"PAY_D"}`},
	{user: "任务ODS_PAY_D失败了", arguments: `{"taskid":"ODS_PAY_DD"}`},
	{user: `ODS\_PAY\_D`, arguments: `{"task":"ODS_PAY"}`},
	{user: "任务订单_汇总", arguments: `{"任务名称":"订单"}`},
	{user: "订单汇总", arguments: `{"taskId":"支付汇总"}`},
	{user: "order-12-b", arguments: `{"order":"order-12"}`},
	{user: "order 12345", arguments: `{"orderId":1234}`},
	{user: "order 12345", arguments: `{"order_no":"2345"}`},
	{user: "issue 12", arguments: `{"issue_number":13}`},
	{user: "host 10.0.0.12", arguments: `{"host":"10.0.0.1"}`},
	{user: "10.0.0.12 and 1", arguments: `{"peer":"10.0.0.1"}`},
	{result: `{"id":9007199254740993}`, arguments: `{"id":9007199254740992}`},
	{user: "A_1", arguments: `{"ids":"A_1,B_2"}`},
	{user: "A_1", arguments: `{"filter":{"taskIDs":["A_1","B_2"]}}`},
	{user: "A_1", arguments: `{"filter":"{\"id\":\"B_2\"}"}`},
	{user: "daily and report", arguments: `{"name":"Daily Report"}`},
	{user: "list /srv/logs", arguments: `{"path":"/srv/logs/app.log"}`},
	{user: "list /srv/logs", arguments: `{"path":"/var/*.log"}`},
	{user: "list /srv/logs", arguments: `{"path":"/srv/logs/.."}`},
	{result: "report.txt data.csv", arguments: `{"file":"report.csv"}`},
	{user: "dw.orders", arguments: `{"table":"ods.orders"}`},
	{arguments: `{"taskId":"DWD_EXAMPLE_D"}`},
	{arguments: `{"taskId":"unknown"}`},
	{arguments: `{"taskId":"<taskId>"}`},
	{arguments: `{"whatever":"DWD_X_D"}`},
	{arguments: `{"ref":"3c1f70aa-52de-4b19-9a07-6e2d81c4f5b3"}`},
	{arguments: `{"to":"oncall@corp.example"}`},
	{arguments: `{"pageToken":"abc"}`},
	{arguments: `{"x":4711}`, schema: `{"description":"The order's id"}`},
	{arguments: `{"taskId":"DWD_A_D"}`, schema: `{"examples":["DWD_A_D"]}`},
	{arguments: `{"taskId":"DWD_A_D"}`, schema: `{"description":"A name or an id, e.g. DWD_A_D or DWD_B_D"}`},
	{arguments: `{"taskId":"DWD_B_D"}`, schema: `{"description":"任务名或编号，如DWD_A_D、DWD_B_D"}`},
	{arguments: `{"date":"20250812"}`, schema: `{"description":"YYYYMMDD (such as 20250812); default: the latest run"}`},
	{user: "为啥挂了", arguments: `{"date":"20250815"}`},
	{user: "问题出现在哪", arguments: `{"date":"20250815"}`},
	{user: "why did it fail", arguments: `{"date":"today"}`},
	{user: "昨天为啥挂了", arguments: `{"date":"20250815"}`},
	{user: "昨天为啥挂了", arguments: `{"date":"20250813"}`},
	{user: "昨天", arguments: `{"date":20240814}`},
	{user: "昨天", arguments: `{"partition":"dt=20250813"}`},
	{user: "昨天", arguments: `{"when":"2025-08-13"}`},
	{user: "yesterday", arguments: `{"startTime":1754000000}`},
	{user: "last week", arguments: `{"end":"2025-08-12"}`},
	{user: "last week", arguments: `{"start":"2025-08-03"}`},
	{user: "上个月", arguments: `{"month":"2025-06"}`},
	{user: "2月", arguments: `{"date":"20250231"}`},
	{user: "ODS_20250812_X", arguments: `{"date":"20250812"}`},
	{user: "2025 08 12 of them", arguments: `{"date":"2025/08/12"}`},
	{result: `it also failed yesterday`, arguments: `{"date":"20250814"}`},
	{result: `finished on 8/12`, arguments: `{"date":"20250812"}`},
}

func TestCorrectCallsAreGrounded(t *testing.T) {
	for _, c := range correctCalls {
		if got := c.unsourced(); got != nil || !json.Valid([]byte(c.arguments)) {
			t.Errorf("%+v: refused %v", c, got)
		}
	}
}

func TestWrongCallsAreNotGrounded(t *testing.T) {
	for _, c := range wrongCalls {
		if got := c.unsourced(); len(got) != 1 {
			t.Errorf("%+v: got %v, want one value", c, got)
		}
	}
}

func TestUnsourcedPathsAndOverrides(t *testing.T) {
	s := NewSources(groundedNow)
	s.AddUser("A_1", groundedNow)
	arguments := json.RawMessage(`{"filter":{"ids":["A_1","B_2"]},"limit":7,"name":"new-1","query":"made up"}`)
	got := s.Unsourced(nil, arguments, map[string]bool{"limit": true, "name": false, "query": true})
	if want := []Value{{"filter.ids[1]", "B_2"}, {"limit", "7"}, {"query", "made up"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	s.AddResult(`["B_2","new-1"]`)
	if got := s.Unsourced(nil, arguments, nil); got != nil {
		t.Errorf("a later result did not count: %v", got)
	}
}

func TestYesterdayIsThatOfTheTurnThatSaidIt(t *testing.T) {
	s := NewSources(groundedNow)
	s.AddUser("昨天", time.Date(2025, 8, 9, 20, 0, 0, 0, time.UTC)) // the 10th in Shanghai
	got := s.Unsourced(nil, json.RawMessage(`{"dates":["20250809","20250814"]}`), nil)
	if want := []Value{{"dates[1]", "20250814"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzUnsourced(f *testing.F) {
	for _, c := range slices.Concat(correctCalls, wrongCalls) {
		f.Add(c.user, c.result, c.arguments, c.schema)
	}
	f.Fuzz(func(t *testing.T, user, result, arguments, schema string) {
		c := groundedCall{user, result, arguments, schema}
		for _, value := range c.unsourced() {
			// What the user then types, word for word, has a source.
			if !hasWords(value.Text) || strings.ContainsAny(value.Text, "\\\x1b") || strings.HasPrefix(value.Text, "(nested") {
				continue
			}
			told := c
			told.user += " " + value.Text
			if slices.Contains(told.unsourced(), value) {
				t.Fatalf("%v is refused though the user typed it", value)
			}
		}
	})
}
