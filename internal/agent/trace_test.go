package agent

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/plumb-agent/plumb/internal/journal"
)

func TestWaitingAndBeingDeadCostNoTime(t *testing.T) {
	trace, at := newTrace(journal.Run{}), time.Unix(0, 0)
	for _, e := range []struct {
		kind  string
		after time.Duration
	}{
		{KindStarted, 0},
		{KindWaiting, time.Second},
		{KindResumed, time.Hour},
		{KindDecided, 0},
		{KindCall, 2 * time.Second},
		{KindResumed, 24 * time.Hour},
		{KindResult, 4 * time.Second},
		{KindNotice, -time.Minute}, // the clock was set back
	} {
		at = at.Add(e.after)
		if err := trace.absorb(journal.Event{Kind: e.kind, Key: "turn/0/0", At: at, Data: json.RawMessage("{}")}); err != nil {
			t.Fatal(err)
		}
	}
	if want := 7 * time.Second; trace.worked != want {
		t.Errorf("worked for %s, want %s", trace.worked, want)
	}
}
