package guard

import "testing"

func TestWholeTokens(t *testing.T) {
	for _, c := range []struct {
		value, text string
		want        bool
	}{
		{"orders", "dw.orders", true},
		{"ODS_PAY_D", "任务ODS_PAY_D失败了", true},
		{"订单汇总", "任务订单汇总失败了", true},
		{"order-12", "order-12-b, then order-12.", true},
		{"12", "-12", true},
		{"a b", "A \n B", true},
		{"ABC1", "ＡＢＣ１", true},
		{"ODS_PAY", "ODS_PAY_D", false},
		{"PAY_D", "ODS_PAY_D", false},
		{"order-12", "order-12-b", false},
		{"1234", "12345", false},
		{"10.0.0", "10.0.0.1", false},
		{"订单", "订单_汇总", false},
		{"caf", "café", false},
		{"dw.orders", "dw and orders", false},
	} {
		var index tokenIndex
		index.add(searchForm(c.text), nil)
		if got := index.has(searchForm(c.value)); got != c.want {
			t.Errorf("%q in %q: got %v", c.value, c.text, got)
		}
	}
}
