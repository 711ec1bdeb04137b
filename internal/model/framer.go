package model

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// framer turns what servers send into well-formed events of bounded size. The
// SDK's decoder would lose llama.cpp's "error:" lines, bare JSON, and events
// with no blank line after them.
type framer struct {
	lines        *bufio.Scanner
	out          bytes.Buffer
	event, total int // bytes of data in the open event; bytes read in all
	err          error
}

func newFramer(body io.Reader) *framer {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxReplyBytes)
	return &framer{lines: lines}
}

func (f *framer) Read(p []byte) (int, error) {
	if f.out.Len() == 0 && f.err == nil {
		f.err = f.nextLine()
	}
	if f.out.Len() > 0 {
		return f.out.Read(p)
	}
	return 0, f.err
}

func (f *framer) nextLine() error {
	if !f.lines.Scan() {
		err := f.lines.Err()
		if errors.Is(err, bufio.ErrTooLong) {
			return errTooLong
		}
		f.endEvent()
		if err == nil {
			return io.EOF
		}
		return err
	}
	line := f.lines.Bytes()
	if f.total += len(line) + 1; f.total > maxStreamBytes || f.event+len(line) > maxReplyBytes {
		return errTooLong
	}
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch {
	case len(line) == 0:
		f.event = 0
	case line[0] == '{':
		f.endEvent()
		f.out.WriteString("data: ")
		f.event = len(line)
	case string(name) == "error":
		f.endEvent()
		f.out.WriteString("event: error\ndata: ")
		line, f.event = value, len(line)
	case string(name) == "data":
		if bytes.HasPrefix(value, []byte("{")) || bytes.HasPrefix(value, []byte("[DONE]")) {
			f.endEvent()
		}
		f.event += len(line)
	}
	f.out.Write(line)
	return f.out.WriteByte('\n')
}

func (f *framer) endEvent() {
	if f.event > 0 {
		f.out.WriteByte('\n')
		f.event = 0
	}
}
