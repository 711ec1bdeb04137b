package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// maxRetryAfter keeps an absurd header from overflowing a Duration.
const maxRetryAfter = 24 * time.Hour

var htmlTitle = regexp.MustCompile(`(?is)<title>(.*?)</title>`)

// complaint is an error as an endpoint stated it, in a reply of its own or inside a 200.
type complaint struct {
	status     int    // 0 if it came inside a 200 and named none
	text       string // for people
	labels     string // its type, code and parameter
	context    int    // llama.cpp's n_ctx
	retryAfter time.Duration
	location   string // of a redirect
}

func (c *complaint) Error() string { return c.text }

// readComplaint takes an error in any of the shapes in use.
func readComplaint(body string) *complaint {
	body = strings.TrimSpace(body[:min(len(body), maxErrorBytes)])
	if strings.HasPrefix(body, "<") {
		if title := htmlTitle.FindStringSubmatch(body); title != nil {
			return &complaint{text: title[1]}
		}
		return &complaint{}
	}
	if !json.Valid([]byte(body)) {
		return &complaint{text: body}
	}
	outer := gjson.Parse(body)
	if outer.IsArray() {
		outer = outer.Get("0")
	}
	inner := outer
	for _, wrapper := range []string{"error", "detail"} {
		if inner.Get(wrapper).IsObject() {
			inner = inner.Get(wrapper)
		}
	}
	said := &complaint{
		text:    cmp.Or(inner.Get("message").Str, inner.Get("msg").Str, inner.Get("error").Str, detail(inner.Get("detail")), inner.Str, body),
		context: int(inner.Get("n_ctx").Int()),
	}
	// A gateway keeps its provider's words here.
	if raw := inner.Get("metadata.raw").Str; raw != "" {
		said.text += ": " + raw
	}
	for _, key := range []string{"type", "code", "status", "param"} {
		label := inner.Get(key)
		said.labels += " " + label.String()
		if n := label.Int(); n >= http.StatusBadRequest && n < 600 {
			said.status = int(n)
		}
	}
	return said
}

// detail reads FastAPI's errors, less the input that they echo.
func detail(value gjson.Result) string {
	var problems []string
	for _, item := range value.Array() {
		problems = append(problems, cmp.Or(item.Str, item.Get("loc").Raw+" "+item.Get("msg").Str))
	}
	return strings.Join(problems, "; ")
}

// retryAfter is the wait that the headers ask for, or 0.
func retryAfter(header http.Header, now time.Time) time.Duration {
	if wait, ok := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait
	}
	if wait, ok := parseWait(header.Get("Retry-After"), time.Second); ok {
		return wait
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return min(max(at.Sub(now), 0), maxRetryAfter)
	}
	return 0
}

func parseWait(text string, unit time.Duration) (time.Duration, bool) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 0 {
		return time.Duration(min(n*float64(unit), float64(maxRetryAfter))), true
	}
	return 0, false
}
