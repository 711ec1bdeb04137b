package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/search"
)

func TestFind(t *testing.T) {
	index, err := search.New([]string{
		"getInvoice: fetches one bill", "java.lang.OutOfMemoryError 容器内存不足", "list_open_tickets 查询工单", "restart a host", "restart a host",
		"getHTTPStatus", "trade/export-daily",
	})
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	for query, want := range map[string][]int{
		"invoices": {0}, "outofmemoryerror": {1}, "为什么内存不够": {1}, "open ticket": {2}, "ＴＩＣＫＥＴ": {2}, "工单": {2},
		"restarting": {3, 4}, "http": {5}, "export": {6}, "": {}, "the": {}, `+a:"(*`: {}, strings.Repeat("bill ", 100_000): {0},
	} {
		if got, err := index.Find(query, 5); err != nil || !slices.Equal(got, want) {
			t.Errorf("%.30q finds %v, %v; want %v", query, got, err, want)
		}
	}
	if got, _ := index.Find("host", 1); !slices.Equal(got, []int{3}) {
		t.Errorf("with a limit of one, found %v", got)
	}
}

func TestNoDocuments(t *testing.T) {
	index, err := search.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	if got, err := index.Find("anything", 3); len(got) > 0 || err != nil {
		t.Errorf("found %v, %v", got, err)
	}
}
