package logtext

import (
	"context"
	"fmt"
	"io"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

// Judge tells from its log alone how a run ended. A failure stands until a later line
// tells of success at least as surely: "done" answers an error line, but not an exit code.
func Judge(ctx context.Context, log io.Reader) (platform.State, error) {
	j := judge{known: signs{}}
	if _, err := eachLine(ctx, log, j.read); err != nil {
		return platform.State{}, err
	}
	status, reason := platform.Success, "it shows no failure"
	switch {
	case !j.hasText:
		status, reason = platform.Unknown, "it is empty"
	case j.failure > none:
		status, reason = platform.Failed, fmt.Sprintf("line %d shows a failure", j.line)
	case j.line > 0:
		reason = fmt.Sprintf("line %d shows success", j.line)
	}
	return platform.State{Status: status, Note: "judged from the log: " + reason}, nil
}

type judge struct {
	known     signs
	hasText   bool
	failure   weight // the gravest that is still unanswered
	line      int    // the line that decided
	warnedAt  int    // the line of the last warning
	inWarning bool   // within the stack trace of a warning
}

func (j *judge) read(number int, text []byte) {
	j.hasText = true
	s := j.known.of(clip(text))
	if s.warning {
		j.warnedAt, j.inWarning = number, false
		return
	}
	if s.trace == traceHead && j.warnedAt > 0 && number == j.warnedAt+1 || s.trace == traceCause && j.inWarning {
		j.inWarning = true
		return
	}
	if s != (sign{}) {
		j.inWarning = false
	}
	switch {
	case s.failure > none && s.failure >= j.failure:
		j.failure, j.line = s.failure, number
	case s.success == outcome || j.failure > none && s.success >= j.failure:
		j.failure, j.line = none, number
	}
}
