package toolbox

import (
	"bufio"
	"bytes"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxTail is how many bytes of a child's other output are kept.
const maxTail = 2048

// splitLines splits after each line feed. Unlike bufio.ScanLines it does not search
// a long line from its start again after every read from the pipe.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexByte(data[searched:], '\n'); i >= 0 {
			end = searched + i + 1
		} else if !atEOF || end == 0 {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		return end, data[:end], nil
	}
}

// messageIn returns the message on a line of a server's standard output, or nil for junk.
func messageIn(line []byte) jsonrpc.Message {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	switch msg := decode(line).(type) {
	case *jsonrpc.Request:
		switch msg.Method {
		case "initialize", "server/discover", "tools/list", "tools/call":
			return nil // our own request, printed back; answering it would echo as a reply
		}
		return msg
	case *jsonrpc.Response:
		return msg
	}
	// Junk without a line end runs into the next reply. Log lines quote messages too,
	// so only the result of an MCP request is taken from the middle of a line.
	for _, opening := range []string{`{"jsonrpc"`, `{"result"`, `{"id"`} {
		if i := bytes.Index(line, []byte(opening)); i > 0 {
			if reply, ok := decode(line[i:]).(*jsonrpc.Response); ok && isMCPResult(reply.Result) {
				return reply
			}
		}
	}
	return nil
}

func decode(line []byte) jsonrpc.Message {
	if !bytes.HasPrefix(line, []byte("{")) || !json.Valid(line) {
		return nil
	}
	// The message may point into its input, and the scanner reuses the line.
	msg, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	if reply, ok := msg.(*jsonrpc.Response); err != nil || ok && reply.Result == nil && reply.Error == nil {
		return nil
	}
	return msg
}

func isMCPResult(result json.RawMessage) bool {
	var fields map[string]json.RawMessage
	if json.Unmarshal(result, &fields) != nil {
		return false
	}
	for _, name := range []string{"protocolVersion", "supportedVersions", "tools", "content", "structuredContent"} {
		if fields[name] != nil {
			return true
		}
	}
	return false
}

// A tail keeps the last maxTail bytes written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut = t.cut || len(t.data)+len(p) > maxTail
	t.data = append(t.data, p[max(0, len(p)-maxTail):]...)
	t.data = t.data[max(0, len(t.data)-maxTail):]
	return len(p), nil
}

// String leaves out a word that lost its beginning: half a secret would escape masking.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.cut {
		return string(t.data)
	}
	if i := bytes.IndexAny(t.data, " \t\r\n"); i >= 0 {
		return "…" + string(t.data[i:])
	}
	return ""
}
