package files

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/transform"

	"github.com/plumb-agent/plumb/internal/bigdata/logtext"
	"github.com/plumb-agent/plumb/internal/bigdata/platform"
	"github.com/plumb-agent/plumb/internal/table"
)

const (
	readBuffer = 128 << 10
	gzipMagic  = "\x1f\x8b"
)

func (h history) state(ctx context.Context, r run) (platform.State, error) {
	if r.status != "" {
		return platform.State{Status: r.status}, nil
	}
	log, err := h.openLog(r, nil)
	if errors.Is(err, platform.ErrNoLog) {
		return platform.State{Status: platform.Unknown, Note: "the task list gives no state, and there is no log"}, nil
	}
	if err != nil {
		return platform.State{}, err
	}
	defer log.Close()
	state, err := logtext.Judge(ctx, log)
	if err != nil {
		return state, fmt.Errorf("reading %s: %w", r.log, err)
	}
	if r.doubt != "" {
		state.Note = strings.Join([]string{state.Note, r.doubt}, "; ")
	}
	return state, nil
}

// openLog takes, as gap, why the search for the log may have missed it.
func (h history) openLog(r run, gap error) (platform.Log, error) {
	if r.log == "" {
		cause := cmp.Or(gap, fmt.Errorf("no file for this run matches %q; it was removed or never written", h.pattern.text))
		return platform.Log{}, fmt.Errorf("%w for %s: %w", platform.ErrNoLog, h.name, cause)
	}
	decoder, err := table.Decoder(h.encoding)
	if err != nil {
		return platform.Log{}, err
	}
	file, err := h.logs.Open(r.log)
	if errors.Is(err, fs.ErrNotExist) {
		return platform.Log{}, fmt.Errorf("%w for %s: %s was just removed", platform.ErrNoLog, h.name, r.log)
	}
	if err != nil {
		return platform.Log{}, fmt.Errorf("the log %s cannot be read (%w); let this user read it", r.log, reason(err))
	}
	buffered := bufio.NewReaderSize(file, readBuffer)
	var content io.Reader = buffered
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) == gzipMagic {
		if content, err = gzip.NewReader(buffered); err != nil {
			file.Close()
			return platform.Log{}, fmt.Errorf("the log %s is a damaged gzip file: %w", r.log, err)
		}
	}
	text := struct {
		io.Reader
		io.Closer
	}{transform.NewReader(content, decoder), file}
	return platform.Log{ReadCloser: text, Name: r.log, Note: r.doubt}, nil
}
