package suggest

import (
	"slices"
	"strings"
	"testing"
)

func TestNear(t *testing.T) {
	known := []string{"DWD_ORDER_H", "DWD_ORDER_D", "DWD_ORDER_D", "ODS_PAY_D", "订单汇总", "xml", "id"}
	for name, want := range map[string][]string{
		"dwd_order_d": {"DWD_ORDER_D", "DWD_ORDER_H"}, "pay": {"ODS_PAY_D"}, "订单汇综": {"订单汇总"}, "订单": {"订单汇总"}, "xlm": {"xml"},
		"unrelated": nil, "x": nil, "": nil, strings.Repeat("xml", 100): nil,
	} {
		if got := Near(name, known, 2); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", name, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	for want, known := range map[string][]string{
		`did you mean "model"?`:     {"packs", "model"},
		"use one of: limits, packs": {"packs", "limits"},
		"there are none":            nil,
		"use one of: a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, …": strings.Split("abcdefghijklmnopqrstuvwxyz", ""),
	} {
		if got := Hint("modl", known); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
