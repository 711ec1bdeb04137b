package model

import "unicode/utf8"

const (
	lettersPerToken = 6 // in lower-case words
	capsPerToken    = 2
	marksPerToken   = 2
	blanksPerToken  = 4
	// tokensPerMessage covers a chat template's markers around a message, call or tool.
	tokensPerMessage = 5
)

// Tokens estimates how many tokens text takes, erring on the high side. It
// counts runs of like characters, as logs and JSON are far denser than prose.
func Tokens(text string) int {
	tokens := 0
	for i := 0; i < len(text); {
		start := i
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size
			tokens += max(1, size-2) // emoji and rare Han characters take several
		case isDigit(c), c == '\n':
			i++
			tokens++
		case isLower(c), isUpper(c) && i+1 < len(text) && isLower(text[i+1]):
			i = skip(text, i+1, isLower)
			tokens += divideUp(i-start, lettersPerToken)
		case isUpper(c):
			i = skip(text, i, isUpper)
			tokens += divideUp(i-start, capsPerToken)
		case isBlank(c):
			i = skip(text, i, isBlank)
			blanks := i - start
			if i < len(text) && !isDigit(text[i]) {
				blanks-- // the last one joins the next word
			}
			tokens += divideUp(blanks, blanksPerToken)
		default:
			i = skip(text, i, isMark)
			tokens += divideUp(i-start, marksPerToken)
		}
	}
	return tokens
}

func skip(text string, i int, like func(byte) bool) int {
	for i < len(text) && like(text[i]) {
		i++
	}
	return i
}

func divideUp(n, by int) int { return (n + by - 1) / by }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isMark(c byte) bool {
	return c < utf8.RuneSelf && c != '\n' && !isLower(c) && !isUpper(c) && !isDigit(c) && !isBlank(c)
}

func messageTokens(messages ...Message) int {
	tokens := 0
	for _, m := range messages {
		tokens += tokensPerMessage + Tokens(m.Content)
		for _, call := range m.Calls {
			tokens += tokensPerMessage + Tokens(call.Name) + Tokens(call.Arguments)
		}
	}
	return tokens
}

func toolTokens(tools []wireTool) int {
	tokens := 0
	for _, tool := range tools {
		f := tool.Function
		tokens += tokensPerMessage + Tokens(f.Name) + Tokens(f.Description) + Tokens(string(f.Parameters))
	}
	return tokens
}
