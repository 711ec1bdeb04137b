package plumb_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/plumb-agent/plumb"
)

func Example() {
	ctx := context.Background()
	agent, err := plumb.Open(ctx, &plumb.Options{Demo: true})
	if err != nil {
		log.Panic(err)
	}
	defer agent.Close()

	result, err := agent.Ask(ctx, "why did ODS_ORDER_D fail on 2025-08-12?", nil)
	if err != nil {
		log.Panic(err)
	}
	opening, _, _ := strings.Cut(result.Answer, "\n")
	fmt.Println(result.Status, result.Scenario)
	fmt.Println(opening)
	// Output:
	// answered task-failed
	// The task **did not fail**. Its status is: success.
}

func ExampleAgent_Stream() {
	ctx := context.Background()
	agent, err := plumb.Open(ctx, &plumb.Options{Demo: true})
	if err != nil {
		log.Panic(err)
	}
	defer agent.Close()

	for event, err := range agent.Stream(ctx, "DWD_WEIO_HJ_2025_D 20250812 为啥挂了", nil) {
		switch {
		case err != nil:
			log.Panic(err)
		case event.Kind == plumb.EventCall:
			fmt.Println(event.Name, string(event.Arguments))
		case event.Kind == plumb.EventDone:
			fmt.Println(event.Result.Status)
		}
	}
	// Output:
	// query_task_status {"date":"20250812","taskId":"DWD_WEIO_HJ_2025_D"}
	// fetch_task_error_log {"date":"20250812","taskId":"DWD_WEIO_HJ_2025_D"}
	// answered
}

// A tool that is not marked as a read waits for a person.
func ExampleNewTool() {
	type request struct {
		Order string `json:"order" jsonschema:"The order number"`
	}
	refund := plumb.NewTool("refund", "Pays an order back.", func(_ context.Context, r request) (string, error) {
		return "Refunded " + r.Order, nil
	}, nil)

	ctx := context.Background()
	agent, err := plumb.Open(ctx, &plumb.Options{Config: "testdata/shop/plumb.yaml", Tools: []plumb.Tool{refund}})
	if err != nil {
		log.Panic(err)
	}
	defer agent.Close()

	result, err := agent.Ask(ctx, "please refund A-17", nil)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Status)

	result, err = agent.Resume(ctx, result.RunID, plumb.Decision{Approve: true, By: "support"})
	if err != nil {
		log.Panic(err)
	}
	opening, _, _ := strings.Cut(result.Answer, "\n")
	fmt.Println(result.Status, opening)
	// Output:
	// needs_approval
	// answered Refunded A-17
}
