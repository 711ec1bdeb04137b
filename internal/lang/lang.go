// Package lang holds the two languages that plumb speaks, and text written in both.
package lang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Lang is the language of a run.
type Lang string

// The languages of prompts and answers.
const (
	Chinese Lang = "zh"
	English Lang = "en"
)

var (
	englishAsk = regexp.MustCompile(`(?i)^(?:why|what|when|where|which|who|how|did|does|is|was|has|can|please|check|show|list|tell|explain|help)(?:'s)?,? [A-Za-z]`)
	// 请 and 原因 alone would match the names of things, such as 贷款申请 and 退款原因分析.
	chineseAsk = regexp.MustCompile(`为何|怎么|什么|啥|咋|请问|帮我|帮忙|吗|呢|哪|看看|看下|一下`)
	chineseSay = regexp.MustCompile(`任务|报错|失败|挂了|错误|异常|请(?:查|看|分析|解释)|[了的，。？]`)
	plainWord  = regexp.MustCompile(`(?i)(?:^|\s)(?:why|what|when|where|which|who|how|did|does|is|was|has|the|please|can|failed|yesterday|today)(?:\s|[?,!]|$)`)
	anyWord    = regexp.MustCompile(`^[A-Za-z][a-z']*[?,.!:]?$`)
)

// Detect gives the language of a question. Chinese questions are full of English
// identifiers and logs, and English ones may name a thing in Chinese, so the
// asking words decide. Text with no prose at all, such as a bare id, gives otherwise.
func Detect(question string, otherwise Lang) Lang {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(question), "\n")
	words := strings.Fields(question)
	switch {
	case chineseAsk.MatchString(question):
		return Chinese
	case englishAsk.MatchString(firstLine):
		return English
	case chineseSay.MatchString(firstLine):
		return Chinese
	case plainWord.MatchString(firstLine):
		return English
	case strings.ContainsFunc(question, IsHan):
		return Chinese
	case len(words) > 2 && slices.ContainsFunc(words, anyWord.MatchString):
		return English
	}
	return otherwise
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool { return r >= 0x2E80 && unicode.Is(unicode.Han, r) }

// Text is written in a file as one string, or as {zh, en}.
type Text struct {
	Zh string `json:"zh,omitempty"`
	En string `json:"en,omitempty"`
}

// In gives the text in l, or in the other language if that is all there is.
func (t Text) In(l Lang) string {
	if t.En == "" || (l == Chinese && t.Zh != "") {
		return t.Zh
	}
	return t.En
}

// Or gives t, or other if t is empty.
func (t Text) Or(other Text) Text {
	if t == (Text{}) {
		return other
	}
	return t
}

// UnmarshalYAML reads either form.
func (t *Text) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = Text{Zh: node.Value, En: node.Value}
		return nil
	}
	var byLang map[Lang]string
	if err := node.Decode(&byLang); err != nil {
		return fmt.Errorf("line %d: write one string, or {zh: …, en: …}", node.Line)
	}
	for l := range byLang {
		if l != Chinese && l != English {
			return fmt.Errorf("line %d: unknown language %q; use zh or en", node.Line, l)
		}
	}
	*t = Text{Zh: byLang[Chinese], En: byLang[English]}
	return nil
}
