package plumb_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/plumb-agent/plumb"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

// TestMain keeps the examples away from the developer's own journal and model.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "plumb")
	if err = errors.Join(err, os.Setenv("PLUMB_HOME", home), os.Unsetenv("OPENAI_BASE_URL"), os.Unsetenv("PLUMB_MODEL")); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

const shop = "testdata/shop/plumb.yaml"

var reads = &plumb.ToolOptions{Reads: true}

type order struct {
	Order string `json:"order"`
}

func open(t *testing.T, options plumb.Options) *plumb.Agent {
	t.Helper()
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	agent, err := plumb.Open(t.Context(), &options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = agent.Close() })
	return agent
}

// counted gives the shop's tool, and how often it ran.
func counted(options *plumb.ToolOptions) ([]plumb.Tool, *atomic.Int32) {
	var runs atomic.Int32
	return []plumb.Tool{plumb.NewTool("refund", "Pays an order back.", func(_ context.Context, o order) (string, error) {
		runs.Add(1)
		return "Refunded " + o.Order, nil
	}, options)}, &runs
}

func expect(t *testing.T, status plumb.Status, text string) func(plumb.Result, error) plumb.Result {
	return func(result plumb.Result, err error) plumb.Result {
		t.Helper()
		if err != nil || result.Status != status || !strings.Contains(result.Answer, text) {
			t.Errorf("got %+v, %v; want %s with %q", result, err, status, text)
		}
		return result
	}
}

func TestModelCallsAGoFunction(t *testing.T) {
	call := modeltest.Call("refund", `{"order":"A-17"}`)
	call.Reasoning = "Use the tool."
	server := modeltest.Script(t, modeltest.Call("refund", `{"order":"A-99"}`), call, modeltest.Say("A-17 is paid back."))
	config := filepath.Join(t.TempDir(), "plumb.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, "model: {base_url: %q, name: scripted}", server.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	tools, runs := counted(reads)
	var kinds []plumb.EventKind
	var result plumb.Result
	for event, err := range open(t, plumb.Options{Config: config, Tools: tools}).Stream(t.Context(), "pay back A-17", nil) {
		if kinds = append(kinds, event.Kind); event.Kind == plumb.EventDone {
			result = expect(t, plumb.Answered, "A-17 is paid back.")(*event.Result, err)
		}
	}
	if got := fmt.Sprint(slices.Compact(kinds)); got != "[started routed refused analysis call result done]" {
		t.Errorf("the events are %s", got)
	}
	if result.WrittenBy != "model" || result.Usage.ModelCalls != 3 || len(result.ToolCalls) != 2 || result.ToolCalls[0].Status != "refused" || runs.Load() != 1 {
		t.Errorf("%d runs gave %+v", runs.Load(), result)
	}
	if last := server.Requests()[2].Last(); !strings.Contains(last.Content, "Refunded A-17") {
		t.Errorf("the model was told %q", last.Content)
	}
}

func TestReplyThenApprovalInAnotherAgent(t *testing.T) {
	tools, runs := counted(nil)
	options := plumb.Options{Config: shop, Home: t.TempDir(), Tools: tools}
	first, second, ctx := open(t, options), open(t, options), t.Context()

	id := expect(t, plumb.NeedsInput, "order number")(first.Ask(ctx, "I want a refund", nil)).RunID
	expect(t, plumb.NeedsApproval, "A-17")(first.Resume(ctx, id, plumb.Decision{Reply: "A-17"}))
	if _, err := second.Resume(ctx, id, plumb.Decision{Reply: "yes"}); err == nil || runs.Load() != 0 {
		t.Errorf("a reply passed for an approval: %v", err)
	}
	for range 2 {
		expect(t, plumb.Answered, "Refunded A-17")(second.Resume(ctx, id, plumb.Decision{Approve: true}))
	}

	id = expect(t, plumb.NeedsApproval, "A-18")(first.Ask(ctx, "refund A-18", nil)).RunID
	if denied, err := first.Resume(ctx, id, plumb.Decision{Deny: true}); err != nil || denied.ToolCalls[0].Status != "refused" || runs.Load() != 1 {
		t.Errorf("%d runs after a denial: %+v, %v", runs.Load(), denied, err)
	}
}

func TestLeavingAStreamLeavesARunToResume(t *testing.T) {
	for _, leaveAt := range []plumb.EventKind{plumb.EventStarted, plumb.EventRouted, plumb.EventCall, plumb.EventResult} {
		tools, runs := counted(reads)
		agent, id := open(t, plumb.Options{Config: shop, Tools: tools}), ""
		for event, err := range agent.Stream(t.Context(), "refund A-17", nil) {
			if err != nil {
				t.Fatal(err)
			}
			if id = event.RunID; event.Kind == leaveAt {
				break
			}
		}
		expect(t, plumb.Answered, "Refunded A-17")(agent.Resume(t.Context(), id, plumb.Decision{}))
		if leaveAt != plumb.EventCall && runs.Load() != 1 { // a read in flight may be sent again
			t.Errorf("left at %s, the tool ran %d times", leaveAt, runs.Load())
		}
	}
}

func TestCancellingReachesTheFunction(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopped := make(chan struct{})
	agent := open(t, plumb.Options{Config: shop, Tools: []plumb.Tool{plumb.NewTool("refund", "", func(ctx context.Context, _ order) (string, error) {
		cancel()
		<-ctx.Done()
		close(stopped)
		return "", ctx.Err()
	}, reads)}})
	if result, err := agent.Ask(ctx, "refund A-17", nil); !errors.Is(err, context.Canceled) || result.RunID == "" || result.Status != plumb.Interrupted {
		t.Errorf("got %+v, %v", result, err)
	}
	<-stopped
}

func TestConcurrentAsksKeepApart(t *testing.T) {
	const askers = 16
	var arrived, done sync.WaitGroup
	arrived.Add(askers)
	agent := open(t, plumb.Options{Config: shop, Tools: []plumb.Tool{plumb.NewTool("refund", "", func(_ context.Context, o order) (order, error) {
		arrived.Done()
		arrived.Wait()
		return o, nil
	}, reads)}})
	for i := range askers {
		id := fmt.Sprint("A-", 100+i)
		done.Go(func() { expect(t, plumb.Answered, "| order | "+id+" |")(agent.Ask(t.Context(), "refund "+id, nil)) })
	}
	done.Wait()
}

func TestConversation(t *testing.T) {
	agent, options := open(t, plumb.Options{Demo: true}), &plumb.AskOptions{Conversation: "c"}
	expect(t, plumb.Answered, "decimal(3,3)")(agent.Ask(t.Context(), "why did DWD_WEIO_HJ_2025_D fail on 20250812", options))
	expect(t, plumb.Answered, "did not fail")(agent.Ask(t.Context(), "and on 20250811?", options))
}

func TestAPanickingFunctionFailsOnlyItsCall(t *testing.T) {
	agent := open(t, plumb.Options{Config: shop, Tools: []plumb.Tool{plumb.NewTool("refund", "", func(context.Context, order) (string, error) { panic("boom") }, reads)}})
	expect(t, plumb.Partial, "boom")(agent.Ask(t.Context(), "refund A-17", nil))
}

func TestAResultThatIsNotJSONIsAnError(t *testing.T) {
	agent := open(t, plumb.Options{Config: shop, Tools: []plumb.Tool{plumb.NewTool("refund", "", func(context.Context, order) (func(), error) { return func() {}, nil }, reads)}})
	expect(t, plumb.Partial, "JSON")(agent.Ask(t.Context(), "refund A-17", nil))
}

func TestOpenRefusesMistakes(t *testing.T) {
	tools, _ := counted(nil)
	for want, options := range map[string]plumb.Options{
		"absent.yaml":             {Config: "absent.yaml"},
		"a name of its own":       {Tools: slices.Concat(tools, tools)},
		"with NewTool":            {Tools: []plumb.Tool{{}}},
		`"echo" must be a struct`: {Tools: []plumb.Tool{plumb.NewTool("echo", "", func(_ context.Context, text string) (string, error) { return text, nil }, nil)}},
	} {
		if _, err := plumb.Open(t.Context(), &options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
