package toolbox

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/plumb-agent/plumb/internal/config"
)

const (
	fixReport = "update the server, or report this to its authors"

	maxLine   = 1200 // characters of one message
	minSecret = 4    // a shorter value, such as "1", would blot out ordinary text
)

// A problem is a cause and what the user can do about it.
type problem struct{ cause, fix string }

func (p *problem) Error() string { return p.cause + "; " + p.fix }

var errTooLarge = &problem{fmt.Sprintf("its reply is larger than %d MiB", maxMessage>>20), "ask it for less"}

// An explainedError reads as its problem and unwraps to the error behind it.
type explainedError struct {
	*problem
	err error
}

func (e *explainedError) Unwrap() error { return e.err }

// A refusedError is a JSON-RPC error that the server sent. The SDK uses the same wire
// type for failures of its own, which say nothing about what the server did.
type refusedError struct{ wire *jsonrpc.Error }

func (e *refusedError) Error() string {
	text := fmt.Sprintf("%s (error %d)", e.wire.Message, e.wire.Code)
	if data := compact(e.wire.Data); data != "" && data != "null" && data != `""` {
		text += " " + data
	}
	return text
}

func rpcError(err error) *refusedError {
	refusal, _ := errors.AsType[*refusedError](err)
	return refusal
}

// describe finds the most useful words for a failure on a link.
func describe(l link, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return &problem{status.Error(), status.fix()}
	}
	if refusal := rpcError(err); refusal != nil {
		return &problem{"it refused: " + refusal.Error(), "check its settings and its own log"}
	}
	if p := l.explain(err); p != nil {
		return p
	}
	return &problem{err.Error(), fixReport}
}

var (
	urlCredentials = regexp.MustCompile(`://[^/\s]*@`)
	urlQuery       = regexp.MustCompile(`(/[^\s?"']*)\?[^\s"']+`)
	terminalCodes  = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	secretName     = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|credential|cookie|dsn`)
)

// scrub makes one bounded, printable line of text that may quote a server, which in turn
// may quote the credentials it was given.
func scrub(settings config.Server, text string) string {
	text = terminalCodes.ReplaceAllString(text, "")
	text = urlCredentials.ReplaceAllString(text, "://")
	text = urlQuery.ReplaceAllString(text, "$1")
	for _, secret := range secretsOf(settings) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxLine { // the fix and a server's last words are at the end
		return string(line[:maxLine/3]) + " … " + string(line[len(line)-2*maxLine/3:])
	}
	return string(line)
}

// secretsOf lists the values that a message must not show, longest first.
func secretsOf(settings config.Server) []string {
	var secrets []string
	for _, value := range settings.Headers {
		_, token, _ := strings.Cut(value, " ") // as in "Bearer token"
		secrets = append(secrets, value, token)
	}
	for name, value := range settings.Env {
		if secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	if u, err := url.Parse(settings.URL); err == nil {
		secrets = append(secrets, u.RawQuery)
		for _, values := range u.Query() {
			secrets = append(secrets, values...)
		}
		if u.User != nil {
			password, _ := u.User.Password()
			basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
			secrets = append(secrets, u.User.Username(), password, basic)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(s string) bool { return len(s) < minSecret })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return secrets
}
