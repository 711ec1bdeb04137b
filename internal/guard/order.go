package guard

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plumb-agent/plumb/internal/expr"
	"github.com/plumb-agent/plumb/internal/pack"
)

// Order holds a model to a scenario's steps. Steps that do not wait for each other may come in any order.
type Order struct {
	scenario *pack.Scenario
	vars     expr.Vars
	ran      map[string]bool
	wasDue   map[string]bool // a model may follow several subjects at once, so any result can open a step
}

// NewOrder starts with no step run.
func NewOrder(scenario *pack.Scenario, inputs map[string]string) *Order {
	o := &Order{scenario: scenario, vars: pack.InputVars(inputs), ran: map[string]bool{}, wasDue: map[string]bool{}}
	o.advance()
	return o
}

// advance opens the steps whose turn has come, and gives those that are behind us: run or skipped.
func (o *Order) advance() map[string]bool {
	done := map[string]bool{}
	for _, step := range o.scenario.Steps {
		if !step.Ready(done) {
			continue
		}
		// A condition that cannot be computed must not block the model.
		due, err := step.When.Holds(o.vars)
		if due && step.Each != nil {
			calls, _ := step.Calls(o.vars)
			due = len(calls) > 0
		}
		o.wasDue[step.ID] = o.wasDue[step.ID] || due || err != nil
		done[step.ID] = o.ran[step.ID] || !o.wasDue[step.ID]
	}
	return done
}

// Step gives the step that a call to tool would be, or nil if it would be none.
func (o *Order) Step(tool string) *pack.Step {
	var repeated *pack.Step
	for _, step := range o.scenario.Steps {
		switch {
		case step.Tool != tool || !o.wasDue[step.ID]:
		case !o.ran[step.ID]:
			return step
		default:
			repeated = step
		}
	}
	return repeated
}

// Ran reports whether the step has been called.
func (o *Order) Ran(step *pack.Step) bool { return o.ran[step.ID] }

// Allow says why a tool of the scenario cannot be called now, or gives nil.
func (o *Order) Allow(tool string) error {
	i := slices.IndexFunc(o.scenario.Steps, func(step *pack.Step) bool { return step.Tool == tool })
	if i < 0 || o.Step(tool) != nil || slices.Contains(o.scenario.Tools, tool) {
		return nil
	}
	step, done := o.scenario.Steps[i], o.advance()
	if step.Ready(done) {
		return fmt.Errorf("the results so far show that %s is not needed; go on without it", tool)
	}
	next := slices.IndexFunc(o.scenario.Steps, func(step *pack.Step) bool { return !done[step.ID] })
	return fmt.Errorf("it is too early for %s; call %s first", tool, o.scenario.Steps[next].Tool)
}

// Record notes a step's result, which is nil if the call failed.
func (o *Order) Record(step *pack.Step, result any) {
	o.ran[step.ID] = true
	switch earlier, _ := o.vars[step.ID].([]any); {
	case step.Each != nil:
		o.vars[step.ID] = append(earlier, result)
	case result != nil:
		o.vars[step.ID] = result
	}
	o.advance()
}

// Owed gives a step that must run before any answer, or nil.
func (o *Order) Owed() *pack.Step {
	for _, step := range o.scenario.Steps {
		if o.wasDue[step.ID] && !o.ran[step.ID] && !step.Optional {
			return step
		}
	}
	return nil
}

// Vars gives the inputs and each step's latest result.
func (o *Order) Vars() expr.Vars { return maps.Clone(o.vars) }
