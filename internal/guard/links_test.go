package guard

import (
	"testing"
	"time"
)

func TestOnlyLinksWithNoSourceAreMarked(t *testing.T) {
	s := NewSources(time.Time{})
	s.AddResult(`{"page":"https:\/\/rm.example\/app?id=7\u0026tab=log"}`)
	for answer, want := range map[string]string{
		"记录在 [工单](https://made.example/topic/4) 中": "记录在 [工单](https://made.example/topic/4) [?]  中",
		"See https://made.example/a.":              "See https://made.example/a [?] .",
		"See https://rm.example/app?id=7&tab=log.": "",
		"See [ours](https://wiki.example/on-call)": "",
		"Run `curl https://made.example/a`":        "",
		"```\ncurl https://made.example/a\n```":    "",
		"It reads hdfs://nn/warehouse":             "",
	} {
		if want == "" {
			want = answer
		}
		if got := s.MarkLinks(answer, []string{"Our page is https://wiki.example/on-call."}, "[?]"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
