package route

import (
	"regexp"
	"strings"
	"unicode/utf8"

	porterstemmer "github.com/blevesearch/go-porterstemmer"

	"github.com/plumb-agent/plumb/internal/lang"
)

// Fillers say nothing about which scenario is meant. Longer ones come first.
var chineseFiller = regexp.MustCompile(strings.Join(strings.Fields(`
	是怎么回事 怎么回事 能不能 可不可以 是不是 有没有 为什么 怎么样 怎么办 咋回事 什么 为啥 为何 怎么 怎样 如何 到底 究竟
	是否 一下 帮我 帮忙 麻烦 请问 看看 看下 查下 查查 查看 告诉 想知道 这个 那个 这次 那次 哪个 哪里 哪儿 我们 咱们 你们
	可以 需要 应该 好像 似乎 突然 居然 已经 刚才 刚刚 现在 还是 那么 然后 另外 还有 以及 或者 关于 你好 您好 谢谢 辛苦 早上 上午 下午 晚上 凌晨 半夜 夜里
	的 了 吗 呢 啊 吧 呀 嘛 哦 啦 哈 么 又 是 我 你 它 他 她 请 帮 把 给 啥 咋 也 都 还 就 在 有 这 那 和 与 跟 或 看 个`), "|"))

var englishFiller = wordSet(`a about again all also am an and any anyone are as at be been but by can check come could did do does
	for from get got had happen happened has have hello help hey hi how i if in is it its just keep keeps know let look me my now of on one or our out please pls
	s see seems should show so some tell thanks that the their them then there these they this those to too us want was we were what
	when where which who why will with would you your`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// phrase is an English word, or a run of Chinese characters between fillers.
type phrase struct {
	start, end int
	text       string // the stem, or the characters
	han        bool
	filler     bool
}

var token = regexp.MustCompile(`\p{Han}+|(?i:n['’]t\b)|(?i:[\p{Latin}\d]+?)(?i:n['’]t\b)|[\p{Latin}\p{Cyrillic}\p{Greek}\p{Hiragana}\p{Katakana}\p{Hangul}\d]+`)

func phrases(text string) []phrase {
	var all []phrase
	for _, at := range token.FindAllStringIndex(text, -1) {
		word := strings.ToLower(text[at[0]:at[1]])
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case lang.IsHan(first):
			all = appendChinese(all, word, at[0])
		case strings.ContainsAny(word, "'’") || word == "cannot" || word == "never" || contraction.MatchString(word):
			all = append(all, phrase{start: at[0], end: at[1], text: "not"})
		default:
			all = append(all, phrase{start: at[0], end: at[1], text: porterstemmer.StemString(word), filler: englishFiller[word]})
		}
	}
	return all
}

// contraction is a negation typed without its apostrophe.
var contraction = regexp.MustCompile(`^(?:is|was|has|have|did|does|do|wo|ca|could)nt$`)

func appendChinese(all []phrase, run string, offset int) []phrase {
	add := func(start, end int, filler bool) {
		if start < end {
			all = append(all, phrase{start: offset + start, end: offset + end, text: run[start:end], han: true, filler: filler})
		}
	}
	last := 0
	for _, at := range chineseFiller.FindAllStringIndex(run, -1) {
		add(last, at[0], false)
		add(at[0], at[1], true)
		last = at[1]
	}
	add(last, len(run), false)
	return all
}

// term is the unit of comparison, with the bytes of text that it covers.
type term struct {
	key        string
	start, end int
}

// terms gives an English word's stem, or a Chinese phrase's pairs of characters.
// The last character also stands alone, so that 挂 is found in 跑挂了 but not in 挂载.
func (p phrase) terms() []term {
	if !p.han {
		return []term{{p.text, p.start, p.end}}
	}
	var terms []term
	previous := 0
	for i, r := range p.text {
		if end := i + utf8.RuneLen(r); i > 0 {
			terms = append(terms, term{p.text[previous:end], p.start + previous, p.start + end})
		}
		previous = i
	}
	return append(terms, term{p.text[previous:], p.start + previous, p.end})
}

// keys gives what a question must hold to contain text's content words.
func keys(text string) (content, fillers []string) {
	for _, p := range phrases(text) {
		terms := p.terms()
		if p.filler {
			fillers = append(fillers, p.text)
			continue
		}
		for _, t := range terms[:max(1, len(terms)-1)] {
			content = append(content, t.key)
		}
	}
	return content, fillers
}
