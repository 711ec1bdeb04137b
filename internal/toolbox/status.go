package toolbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxErrorBody is the largest body that is examined as a possible error.
const maxErrorBody = 64 << 10

// A statusError is an HTTP response that is not an MCP reply.
type statusError struct {
	code      int
	detail    string        // what the body says
	refusal   *refusedError // the JSON-RPC error in the body, if it speaks for the server
	inSession bool          // the request named a session
}

// judge returns nil if the SDK can take the response, whose body is not a stream.
func (l *httpLink) judge(req *http.Request, resp *http.Response, kind string, body []byte) *statusError {
	code := resp.StatusCode
	if code/100 == 3 && resp.Header.Get("Location") != "" {
		return nil
	}
	var reply struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}
	small := len(body) <= maxErrorBody
	refused := small && json.Unmarshal(body, &reply) == nil && reply.Version != "" && reply.Error != nil
	addressed := len(reply.ID) > 0 && string(reply.ID) != "null"
	post := req.Method == http.MethodPost

	e := &statusError{code: code, inSession: req.Header.Get(sessionHeader) != "" || l.legacy && post}
	switch {
	case refused && code/100 == 2 && addressed && !l.legacy:
		return nil
	case refused:
		refusal := &refusedError{reply.Error}
		e.detail = refusal.Error()
		// A 5xx that names no request may come from a gateway, after the tool ran.
		if (code < http.StatusInternalServerError || addressed) && code != http.StatusTooManyRequests && !e.unauthorized() {
			e.refusal = refusal
		}
	case code/100 == 2 && post && (l.legacy || kind != "text/html" || code != http.StatusOK || e.inSession):
		return nil
	case kind == "text/html":
		e.detail = "a web page"
		if small && speaksOfExpiry(string(body)) {
			e.detail = "session not found"
		}
	case small:
		e.detail = strings.TrimSpace(string(body))
	}
	return e
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("it answered HTTP %d %s", e.code, http.StatusText(e.code))
	if e.detail != "" && !strings.EqualFold(e.detail, http.StatusText(e.code)) {
		text += ": " + e.detail
	}
	return text
}

func (e *statusError) Unwrap() error {
	if e.refusal == nil {
		return nil
	}
	return e.refusal
}

func (e *statusError) fix() string {
	switch {
	case e.unauthorized():
		return "put a valid token in headers, usually as Authorization"
	case e.code == http.StatusTooManyRequests || e.code >= http.StatusInternalServerError:
		return "try again later, or see the server's own log"
	default:
		return "check the path in url (often /mcp or /sse) and the type"
	}
}

func (e *statusError) unauthorized() bool {
	return e.code == http.StatusUnauthorized || e.code == http.StatusForbidden
}

// turnedAway reports whether the status says that the request was not acted on.
func (e *statusError) turnedAway() bool { return e.code/100 == 4 }

// mayBeRevision reports whether a server that knows only server/discover could answer initialize so.
func (e *statusError) mayBeRevision() bool {
	return e.refusal != nil || e.code == http.StatusBadRequest
}

// sessionExpired reports whether the server turned the request away for its session.
func (e *statusError) sessionExpired() bool {
	bare := e.code == http.StatusNotFound && e.refusal == nil
	return e.inSession && e.turnedAway() && (bare || speaksOfExpiry(e.detail))
}

var (
	sessionWord = regexp.MustCompile(`(?i)session|会话`)
	expiryWords = regexp.MustCompile(`(?i)expired|invalid|no valid|not valid|not found|not find|unknown|missing|no such|not exist|no transport|terminated|closed|过期|无效|失效|不存在`)
)

func speaksOfExpiry(text string) bool {
	return sessionWord.MatchString(text) && expiryWords.MatchString(text) ||
		strings.Contains(strings.ToLower(text), "server not initialized")
}

// wrongTransport reports whether a URL that failed with one HTTP transport may speak the other.
func wrongTransport(err error) bool {
	e, ok := errors.AsType[*statusError](err)
	if !ok || e.refusal != nil && e.refusal.wire.Code == mcp.CodeUnsupportedProtocolVersion {
		return false
	}
	switch e.code {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusNotImplemented:
		return true
	default:
		return e.code == http.StatusOK && e.refusal == nil
	}
}
