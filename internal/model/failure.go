package model

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

const maxQuoteRunes = 300

const (
	fixLater   = "try again later, or set a fallback model"
	fixURL     = "check base_url: it usually ends in /v1"
	fixContext = "set context to the model's real size, or give the server a larger one"
	fixFilter  = "reword the question, or use another model"
)

// failure is why one attempt failed, and what may be done next.
type failure struct {
	fault      Fault
	cause      string // completes "model M at URL ..."
	quote      string // others' words, not yet safe to show
	fix        string
	context    int
	passing    bool // the same request may succeed later
	throttled  bool
	retryAfter time.Duration
	mend       quirks // the request may succeed with these
}

func (f *failure) Error() string { return f.cause }

func rejected(cause, fix string) *failure { return &failure{fault: Rejected, cause: cause, fix: fix} }

func passing(cause, fix string) *failure {
	return &failure{fault: Down, cause: cause, fix: fix, passing: true}
}

func overflowed(context int) *failure {
	return &failure{fault: Overflow, cause: "has too small a context for the request", fix: fixContext, context: context}
}

func emptyReply() *failure {
	// Some servers answer so when the request does not fit.
	return &failure{fault: Empty, cause: "sent an empty reply", fix: "ask again; if it recurs, " + fixContext, passing: true}
}

func oversized() *failure {
	return &failure{fault: Down, cause: "sent a reply beyond the size limit", fix: "set max_tokens in extra_body, or use another model"}
}

func (f *failure) quoting(words string) *failure {
	f.quote = words
	return f
}

// report words a failure for people.
func (c *Client) report(f *failure) *Error {
	message := "model " + c.settings.Name
	if c.settings.Place != "" {
		message = c.settings.Place + ": " + message
	}
	if c.endpoint.address != "" {
		message += " at " + c.endpoint.address
	}
	message += " " + f.cause
	words := f.quote
	for _, secret := range c.endpoint.secrets {
		words = strings.ReplaceAll(words, secret, "***")
	}
	if runes := []rune(oneLine(words)); len(runes) > maxQuoteRunes {
		message += fmt.Sprintf(" (%s…)", string(runes[:maxQuoteRunes]))
	} else if len(runes) > 0 {
		message += fmt.Sprintf(" (%s)", string(runes))
	}
	return &Error{Fault: f.fault, Message: oneLine(message + "; " + f.fix), Context: f.context}
}

// oneLine also removes whatever could steer a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
