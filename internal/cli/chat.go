package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plumb-agent/plumb/internal/agent"
	"github.com/plumb-agent/plumb/internal/app"
	"github.com/plumb-agent/plumb/internal/journal"
)

// pasteGap is shorter than anyone types: lines that come faster are one pasted text.
const pasteGap = 40 * time.Millisecond

const chatHelp = "Type /new to start afresh, /skip to pass over a question, and /exit to leave."

var chatCommand = regexp.MustCompile(`^/\w+$`)

func (c *commands) chat() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Hold a conversation, with questions and approvals inline",
		Args:  cobra.NoArgs,
	}
	return c.withQuestion(cmd, func(ctx context.Context, a *app.App, request agent.Request) error {
		request.Conversation = cmp.Or(request.Conversation, journal.NewID())
		c.note(faint, "Conversation %s. %s", request.Conversation, chatHelp)
		s := &chat{commands: c, app: a, request: request, keyboard: isTerminal(os.Stdin)}
		s.listen()
		return s.loop(ctx)
	})
}

type chat struct {
	*commands
	app      *app.App
	request  agent.Request
	keyboard bool
	lines    chan string
	readErr  error // set before lines is closed
}

func (s *chat) listen() {
	s.lines = make(chan string)
	go func() {
		defer close(s.lines)
		scanner := bufio.NewScanner(os.Stdin)
		scanner.Buffer(nil, maxInputBytes)
		for scanner.Scan() {
			s.lines <- scanner.Text()
		}
		s.readErr = scanner.Err()
	}()
}

func (s *chat) loop(ctx context.Context) error {
	for {
		question, ok := s.read(ctx, "> ")
		switch {
		case !ok:
			return cmp.Or(ctx.Err(), s.inputError())
		case question == "/new":
			s.request.Conversation = journal.NewID()
			s.note(faint, "Conversation %s.", s.request.Conversation)
		case chatCommand.MatchString(question):
			s.note(faint, chatHelp)
		default:
			if left, err := s.turn(ctx, question); left || err != nil {
				return err
			}
		}
	}
}

func (s *chat) inputError() error {
	select {
	case _, open := <-s.lines:
		if !open && s.readErr != nil {
			return fmt.Errorf("read the next question: %w", s.readErr)
		}
	default:
	}
	return nil
}

// turn runs a question to its answer, and reports whether the user left on the way.
func (s *chat) turn(ctx context.Context, question string) (bool, error) {
	request := s.request
	request.Question = question
	result, err := s.app.Ask(ctx, request, s.watch)
	for err == nil && result.WaitsAt != "" {
		s.printMarkdown(result.Answer)
		decision, stayed := s.decide(ctx, result)
		if !stayed || decision == (agent.Decision{}) {
			s.note(faint, "Run %s stays open; `plumb runs resume %s` takes it up.", result.RunID, result.RunID)
			return !stayed, ctx.Err()
		}
		decision.For, decision.By = result.WaitsAt, localUser()
		result, err = s.app.Resume(ctx, result.RunID, decision, s.watch)
	}
	err = s.report(ctx, result, err)
	if _, reported := errors.AsType[exitCode](err); reported {
		return false, nil
	}
	return false, err
}

// decide asks for a reply or an approval. /skip gives no decision.
func (s *chat) decide(ctx context.Context, result agent.Result) (agent.Decision, bool) {
	prompt := "reply> "
	if result.Status == journal.NeedsApproval {
		prompt = "approve? [y/n] "
		if s.keyboard {
			s.following() // what was typed before the arguments were shown approves nothing
		}
	}
	for {
		text, ok := s.read(ctx, prompt)
		switch word := strings.ToLower(text); {
		case !ok || word == "/skip":
			return agent.Decision{}, ok
		case result.Status == journal.NeedsInput:
			return agent.Decision{Reply: text}, true
		case slices.Contains([]string{"y", "yes", "approve", "是", "同意", "批准"}, word):
			return agent.Decision{Approve: true}, true
		case slices.Contains([]string{"n", "no", "deny", "否", "不", "拒绝"}, word):
			return agent.Decision{Deny: true}, true
		}
		s.note(yellow, "Type y to run it, or n to refuse.")
	}
}

// read gives the next thing that the user says, or false when they leave.
func (s *chat) read(ctx context.Context, prompt string) (string, bool) {
	for {
		if s.keyboard {
			s.endLine()
			fmt.Fprint(s.log, prompt)
		}
		select {
		case <-ctx.Done():
			return "", false
		case line, ok := <-s.lines:
			if s.keyboard {
				line += s.following()
			}
			line = strings.TrimSpace(line)
			if !ok || slices.Contains([]string{"/exit", "/quit", "exit", "quit"}, line) {
				return "", false
			}
			if line != "" {
				return line, true
			}
		}
	}
}

// following takes the lines that are already waiting.
func (s *chat) following() string {
	var text strings.Builder
	for text.Len() <= maxInputBytes {
		select {
		case line, ok := <-s.lines:
			if ok {
				text.WriteString("\n" + line)
				continue
			}
		case <-time.After(pasteGap):
		}
		break
	}
	return text.String()
}
