package model

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Statuses mislead: llama.cpp answers 500 to a bad request and GLM 429 to an
// empty balance. These phrases, matched in lower case, decide first.
var (
	saysOverflow = phrases(`maximum (context|prompt|model) length`, `context[ _](length|window)[ _]exceeded`, `exceed_context_size`,
		`(exceed|longer than|greater than|larger than).{0,40}context (size|window|length|limit)`, `context (size|length) (has been exceeded|is only|of only)`,
		`(prompt|input) is too long`, `input token count.{0,40}exceeds`, `exceeded model token limit`, `range of input length`,
		`exceeds? max message tokens`, `reduce the length of the (messages|prompt)`, `prompt exceeds max length`, `超[出过长].{0,12}上下文`, `上下文.{0,12}超[出过长]`)
	contextSize = phrases(`(?:context|prompt|model) (?:length|size|window)(?: is| of)?(?: only)?[ :(]+(\d+)`, `> (\d+) maximum`,
		`tokens allowed[ (]+(\d+)`, `token limit[ :]+(\d+)`, `input length should be \[\d+, *(\d+)\]`)
	saysNoTools = phrases(`enable-auto-tool-choice`, `tool[-_]call[-_]parser`, `requires --jinja`,
		`(not|n't) support.{0,12}\b(tools?|function[ _]?call(s|ing)?)\b`, `no endpoints found that support tool`,
		`\b(tools|tool (use|call(s|ing)?)|function[ _]?call(s|ing)?)\W{1,3}((is|are) )?(currently )?(not (yet |currently )?(supported|enabled|available|allowed)|unsupported)`,
		`(unsupported|unknown|unrecognized|unexpected) (request )?(param(eter)?|argument|field|name)s?( supplied)?\W{1,4}tools\b([^\[.]|\.?$|\. )`,
		`"body", ?"tools"\] extra`, `不支持.{0,8}(工具|函数|function|tool)`)
	saysBalance = phrases(`余额不足`, `欠费`, `insufficient[ _](account )?(balance|credits|funds)`, `credit balance is too low`, `arrearage`, `overdue`)
	saysKey     = phrases(`(invalid|incorrect|missing)[ _](x-)?api[ _-]?key`, `api[ _]key (is )?(not valid|invalid|expired)`, `authentication_error`, `unauthorized`)
	saysModel   = phrases(`model_not_found`, `\bmodel\b.{0,100}(not found|not exist)`, `(unknown|invalid|no such) model\b`, `模型不存在`)
	saysFilter  = phrases(`content[ _](filter|management policy|policy|exists risk)`, `data_?inspection_?failed`, `inappropriate content`, `sensitivecontent`, `敏感`)
	saysRequest = phrases(`invalid_request_error`, `badrequesterror`, `system message must be`, `roles must alternate`, `jinja exception`,
		`raise_exception`, `schema conversion failed`, `failed to parse (messages|tools)`, `unsupported param`)
	saysUnknownField = phrases(`unsupported`, `not (supported|permitted|allowed)`, `unknown`, `unrecognized`, `unexpected`)
	saysMissing      = phrases(`missing`, `must be passed`, `required`)
	saysSignature    = phrases(`thought[ _]?signature`)
	saysThrottled    = phrases(`rate[ _]?limit`, `throttl`, `too many requests`)
)

// phrases compiles on first use, so that a run without errors never pays for it.
func phrases(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

// classify decides what an endpoint's complaint about a draft means.
func classify(said *complaint, d *draft) *failure {
	f := diagnose(said, d)
	f.quote = said.text
	if said.status != 0 {
		f.quote = strings.TrimSuffix(fmt.Sprintf("status %d: %s", said.status, said.text), ": ")
	}
	if said.location != "" {
		f.quote = fmt.Sprintf("status %d to %s", said.status, said.location)
	}
	if f.passing && said.retryAfter > 0 {
		f.retryAfter = said.retryAfter
		f.cause += fmt.Sprintf(" and asks for a wait of %s", said.retryAfter.Round(time.Millisecond))
	}
	return f
}

func diagnose(said *complaint, d *draft) *failure {
	status, text := said.status, strings.ToLower(said.labels+" "+said.text)
	says := func(phrase func() *regexp.Regexp) bool { return phrase().MatchString(text) }
	switch {
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return rejected("redirects elsewhere", "if you trust that address, put it in base_url")
	case status == http.StatusPaymentRequired, says(saysBalance):
		return rejected("has no balance left", "top up the account, or use another api_key")
	case status == http.StatusTooManyRequests, status == 0 && says(saysThrottled):
		f := passing("is limiting requests", "check the account's rate limit and quota, or set a fallback model")
		f.throttled = true
		return f
	case status == http.StatusUnauthorized, says(saysKey):
		return rejected("refused the API key", "check api_key, or OPENAI_API_KEY")
	case status == http.StatusRequestEntityTooLarge, says(saysOverflow):
		return overflowed(statedContext(said, text))
	case says(saysFilter):
		return rejected("blocked the request with its content filter", fixFilter)
	case status == http.StatusForbidden:
		return rejected("refused access", "check that api_key may use this model")
	}

	if mend := mendFor(text, d); mend != 0 {
		f := rejected("refused the request", "check that it is an OpenAI-compatible chat model")
		f.mend = mend
		return f
	}
	final := status >= http.StatusBadRequest && status < http.StatusInternalServerError && status != http.StatusRequestTimeout && status != http.StatusConflict
	final = final || status == http.StatusNotImplemented || says(saysRequest)
	switch name := mentioned(text, slices.Sorted(maps.Keys(d.extra))); {
	case len(d.tools) > 0 && says(saysNoTools):
		return &failure{fault: NoTools, cause: "does not take native tool calls", fix: fixTools}
	case final && name != "":
		return rejected("refused a setting", fmt.Sprintf("change or remove %s in extra_body", name))
	case says(saysModel):
		return rejected("is not known there", "check the model's name, or PLUMB_MODEL")
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return rejected("has no chat API at that address", fixURL)
	case final:
		return rejected("refused the request", "check the model's settings and the server's log")
	}
	return passing("failed", fixLater)
}

// mendFor finds a change to the draft that answers a complaint about a field of ours.
func mendFor(text string, d *draft) quirks {
	names := func(field string) bool { return mentioned(text, []string{field}) != "" }
	missing, limit := saysMissing().MatchString(text), d.limitField()
	switch {
	case d.asksForUsage() && (names("stream_options") || names("include_usage")):
		return noStreamOptions
	case limit == "max_tokens" && names("max_completion_tokens"):
		return completionLimit
	case limit != "" && names(limit) && saysUnknownField().MatchString(text):
		return noLimit
	case limit != "" && names(limit):
		return badLimit
	case names("reasoning_content") && missing:
		return fillReasoning
	case saysSignature().MatchString(text) && missing:
		return fillSignatures
	case saysSignature().MatchString(text):
		return staleVendor | fillSignatures
	}
	switch name := mentioned(text, d.vendorNames()); {
	case name == "" || d.extra[name] != nil:
		return 0
	case name == "reasoning_content" || saysUnknownField().MatchString(text):
		return noVendor
	}
	return staleVendor
}

// mentioned returns the first of the field names that text holds as a whole word.
func mentioned(text string, names []string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	for _, name := range names {
		if slices.Contains(words, strings.ToLower(name)) {
			return name
		}
	}
	return ""
}

func statedContext(said *complaint, text string) int {
	if said.context > 0 {
		return said.context
	}
	for _, group := range contextSize().FindStringSubmatch(text) {
		if size, err := strconv.Atoi(group); err == nil {
			return size
		}
	}
	return 0
}

// failedFinish returns the failure that a finish reason stands for, if any.
func failedFinish(reason string) *failure {
	switch reason {
	case "model_context_window_exceeded":
		return overflowed(0).quoting(reason)
	case "content_filter", "sensitive", "safety", "recitation", "prohibited_content", "refusal":
		return rejected("blocked the reply with its content filter", fixFilter).quoting(reason)
	case "error", "network_error", "abort", "insufficient_system_resource", "malformed_function_call":
		return passing("gave up in mid-reply", fixLater).quoting(reason)
	}
	return nil
}
