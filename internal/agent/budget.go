package agent

import (
	"context"
	"errors"
)

var errOutOfTime = errors.New("the run's time is up")

// halt ends a mode early. The run still answers, with what it has.
type halt struct {
	note     string // tells the user why
	limit    bool   // a budget ran out, as opposed to the model failing
	canWrite bool   // the model may still be asked to wrap up
	noModel  bool   // there is none, or it is down
}

func (h *halt) Error() string { return h.note }

func (r *run) atLimit(name string, canWrite bool) *halt {
	return &halt{note: r.Say("note_limit", "limit", name), limit: true, canWrite: canWrite}
}

// stopped gives a halt if the run's time is up, and ctx's error if it was interrupted.
func (r *run) stopped(ctx context.Context) error {
	if errors.Is(context.Cause(ctx), errOutOfTime) {
		return r.atLimit("time", false)
	}
	return ctx.Err()
}

func (r *run) mayCall(ctx context.Context) error {
	if err := r.stopped(ctx); err != nil {
		return err
	}
	if r.trace.sent >= r.Limits.Calls {
		return r.atLimit("calls", true)
	}
	return nil
}

func (r *run) mayConsult(ctx context.Context) error {
	if err := r.stopped(ctx); err != nil {
		return err
	}
	if r.trace.usage.InputTokens+r.trace.usage.OutputTokens >= r.Limits.Tokens {
		return r.atLimit("tokens", false)
	}
	return nil
}
