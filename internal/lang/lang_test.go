package lang

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestDetect(t *testing.T) {
	const undecided Lang = "undecided"
	for question, want := range map[string]Lang{
		"任务：DWD_ORDER_D，日期 20250812 失败的原因是什么": Chinese,
		"ODS_PAY_D挂了": Chinese,
		"Table is not found in the catalog 这是啥":        Chinese,
		"The table was not found in the catalog\n帮我看看": Chinese,
		"任务报错 Connection is closed":                    Chinese,
		"dwd-is-paid 失败了":                              Chinese,
		"why did 订单汇总 fail yesterday":                  English,
		"why did 贷款申请汇总 fail":                          English,
		"why did 退款原因分析 fail":                          English,
		"What does this mean?\nERROR 连接失败，请检查配置":       English,
		"订单汇总 failed yesterday":                        English,
		"check DWD_ORDER_D status":                     English,
		"DWD_ORDER_D":                                  undecided,
		"is-paid":                                      undecided,
		"DWD_ORDER_D 20250812 03:00":                   undecided,
		"":                                             undecided,
	} {
		if got := Detect(question, undecided); got != want {
			t.Errorf("%q is %s, want %s", question, got, want)
		}
	}
}

func TestText(t *testing.T) {
	for source, want := range map[string]string{"a": "a a", "{zh: 甲, en: a}": "甲 a", "{zh: 甲}": "甲 甲", "{en: a}": "a a", "{}": "乙 b"} {
		var text Text
		err := yaml.Unmarshal([]byte(source), &text)
		text = text.Or(Text{Zh: "乙", En: "b"})
		if got := text.In(Chinese) + " " + text.In(English); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", source, got, err, want)
		}
	}
	for source, want := range map[string]string{"{cn: 甲}": `unknown language "cn"`, "[a]": "write one string"} {
		if err := yaml.Unmarshal([]byte(source), new(Text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave the error %v", source, err)
		}
	}
}
