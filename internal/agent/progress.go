package agent

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/plumb-agent/plumb/internal/expr"
	"github.com/plumb-agent/plumb/internal/journal"
)

// Progress that is shown live and never stored.
const (
	KindAsking   = "asking"   // a request to the model is under way
	KindThinking = "thinking" // a piece of the model's reasoning
)

// Progress is an event as a person follows it. It never holds an answer that has not been checked.
type Progress struct {
	Kind      string
	RunID     string
	Name      string          // the tool, the scenario or the model
	Arguments json.RawMessage // of a call, or a scenario's inputs
	Status    string          // of a result or the run; the mode for a route; the guard for a refusal
	Text      string          // analysis, an error, a reason or a question
	Took      time.Duration
}

// progress describes the event that was absorbed last.
func (t *Trace) progress() Progress {
	e := t.Events[len(t.Events)-1]
	p := Progress{Kind: e.Kind, RunID: t.Run.ID}
	switch e.Kind {
	case KindRouted:
		p.Name, p.Status, p.Text = t.route.Scenario, t.route.Mode, t.route.By
		if len(t.inputs) > 0 {
			p.Arguments = json.RawMessage(expr.Encode(t.inputs))
		}
	case KindModel:
		turn := t.turns[e.Key]
		p.Name, p.Took = turn.Model, time.Duration(turn.Millis)*time.Millisecond
		switch {
		case turn.Error != "":
			p.Status, p.Text = string(CallError), turn.Error
		case turn.Flaw != "":
			p.Status, p.Text = string(CallRefused), strings.TrimSpace(strings.ReplaceAll(turn.Flaw, "_", " ")+" "+turn.Broken.Problem)
		case len(turn.Calls) > 0:
			p.Text = turn.Text
		}
	case KindCall, KindResult, KindRefused:
		c := t.byPlace[placeOf(e.Key)]
		p.Name, p.Arguments, p.Status, p.Took = c.Tool, c.Arguments, string(c.Status), time.Duration(c.Millis)*time.Millisecond
		if c.Status != CallOK {
			p.Text = c.Text
		}
		if e.Kind == KindRefused {
			p.Status = c.Guard
		}
	case KindNotice:
		_ = with(e, func(n notice) { p.Text = n.Text }) // only ever shown
	case KindWaiting:
		p.Status, p.Text = string(t.waits[e.Key].status()), t.waits[e.Key].Question
	case KindDecided:
		p.Name, p.Status, p.Text = t.last.By, "replied", t.last.Reply
		if t.last.Approve {
			p.Status = "approved"
		} else if t.last.Deny {
			p.Status = "denied"
		}
	case KindChecked:
		if check := t.checks[e.Key]; check.Owed != "" {
			p.Text = "the answer came before " + check.Owed
		} else if len(check.Unverified) > 0 {
			p.Text = "the answer cites what no result holds"
		}
	case KindFinished:
		p.Status = string(t.finish.Status)
	}
	return p
}

// Timeline gives the progress of a stored run, as it was shown live.
func (t *Trace) Timeline() []Progress {
	replay := newTrace(journal.Run{ID: t.Run.ID})
	var timeline []Progress
	for _, event := range t.Events {
		_ = replay.absorb(event) // t has absorbed it already
		timeline = append(timeline, replay.progress())
	}
	return timeline
}
