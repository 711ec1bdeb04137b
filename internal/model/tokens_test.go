package model_test

import (
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
)

func TestTokensErrSlightlyHigh(t *testing.T) {
	// The counts are those of SmolLM2's tokenizer.
	for _, c := range []struct {
		text  string
		count int
	}{
		{"", 0},
		{"The job stopped because the container used more memory than it was given, so running it again will not help.", 22},
		{"25/08/12 03:14:07 ERROR YarnScheduler: Lost executor 12 on node-7: container_1755000000000_0042_01_000013 exited with code 137", 73},
		{`{"taskId":"DWD_ORDER_D","date":"20250812","status":"failed","attempts":[1,2,3],"owner":"payments"}`, 42},
	} {
		if got := model.Tokens(c.text); got < c.count || got > c.count*3/2 {
			t.Errorf("estimated %d for the %d tokens of %q", got, c.count, c.text)
		}
	}
	// Models made for Chinese need less than a token a character.
	same(t, "Chinese", model.Tokens("任务失败的原因是什么？"), 11)
}
