package markdown_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/plumb-agent/plumb/internal/markdown"
)

var (
	gfm = goldmark.New(goldmark.WithExtensions(extension.GFM))
	tag = regexp.MustCompile(`<[^>]*>`)
)

// render gives the tags that source turns into, less code spans, and the text that a reader sees.
func render(t *testing.T, source string) (tags, text string) {
	t.Helper()
	var out strings.Builder
	if err := gfm.Convert([]byte(source), &out); err != nil {
		t.Fatal(err)
	}
	found := slices.DeleteFunc(tag.FindAllString(out.String(), -1), func(tag string) bool { return strings.HasSuffix(tag, "code>") })
	return strings.Join(found, ""), html.UnescapeString(tag.ReplaceAllString(out.String(), ""))
}

// visible leaves out what may change: spacing, and the backticks of a code span.
func visible(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), "")
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func staysText(t *testing.T, data, keywords string) {
	t.Helper()
	if !utf8.ValidString(data+" "+keywords) || visible(data) == "" || len(data) > 500 || strings.ContainsFunc(data, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return
	}
	check := func(what, source, wantTags, wantText string) {
		t.Helper()
		tags, text := render(t, source)
		if !regexp.MustCompile("^"+wantTags+"$").MatchString(tags) || visible(text) != visible(wantText) {
			t.Fatalf("%s of %q (%q) is %q, which renders as %s %q", what, data, keywords, source, tags, text)
		}
	}
	escaped := markdown.Escape(data)
	check("Escape", escaped, "<p></p>", data)
	check("Escape in a sentence", "a "+escaped+" and "+escaped+" z", "<p></p>", "a"+data+"and"+data+"z")
	check("Quote", markdown.Quote(data, keywords), "<blockquote>(<p>(<strong></strong>)?</p>)+</blockquote>", data)
	check("a list", markdown.Data(encode([]string{data, "z"})), "<ol><li></li><li></li></ol>", data+"z")
	check("a table", markdown.Data(encode([][]string{{data, "b"}, {data, data}})),
		"<table><thead><tr><th></th><th></th></tr></thead><tbody><tr><td></td><td></td></tr></tbody></table>", data+"b"+data+data)
	if tags, text := render(t, markdown.Code("", data)); tags != "<pre></pre>" || text != data+"\n\n" {
		t.Fatalf("Code of %q renders as %s %q", data, tags, text)
	}
}

var pieces = append(strings.Fields(`* ** _ __ ~ ~~ [ ] ( ) ![ ]( ]: < > <b> </ <!-- & &amp; &#35; \ | # - + = --- 1. 2) : ! " ' . / @ [x] a B x_y 7 中 ， é
	http://h.example/a_b www.h.example u@h.example <u@h.example> ftp:// [l](http://h.example)`), "`", "``", "```", " ", " ", "  ", "\n", "\t", "\u3000")

func TestDataStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		parts := make([]string, 1+random.IntN(7))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))]
		}
		from := random.IntN(len(parts))
		staysText(t, strings.Join(parts, ""), strings.Join(parts[from:from+random.IntN(len(parts)-from+1)], ""))
	}
}

func FuzzDataStaysText(f *testing.F) {
	for _, piece := range pieces {
		f.Add("a "+piece+"b"+piece, piece)
	}
	f.Fuzz(staysText)
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	for _, text := range []string{
		"DWD_WEIO_HJ_2025_D", "trade/export_daily", "会员_积分_日汇总", "scheduled__2025-08-12T00:00:00+00:00", "1.5 GB", "-Xmx4g", "#12",
		`25/08/12 03:15:01 ERROR [main] Executor: Invalid Value "12.5" for decimal(3,3)`, "a < b && c > d", `C:\data\in.csv`,
		"Permission denied: user=etl, inode=\"/user/hive\":hdfs:drwxr-xr-x", "hdfs://nn:8020/warehouse/dt=20250812", "cannot resolve `a_b`.`c`", "[ERROR] [Stage 3:===>]",
		"select * from t", "INFO [main][pool-1]: done",
	} {
		if escaped, quoted := markdown.Escape(text), markdown.Quote(text, ""); escaped != text || quoted != "> "+text {
			t.Errorf("%q became %q and %q", text, escaped, quoted)
		}
	}
}

func TestQuoteHighlights(t *testing.T) {
	for _, c := range [][3]string{
		{"Error: disk full now", "disk full", "> Error: **disk full** now"},
		{"原因：内存不足，退出", "内存不足", "> 原因：**内存不足**，退出"},
		{"for decimal(3,3)x", "decimal(3,3)", "> for **decimal(3,3**)x"},
		{"cannot resolve `a` here", "resolve `a`", "> cannot **resolve `a`** here"},
		{"GET http://h.example/a failed", "GET http://h.example/a", "> **GET `http://h.example/a`** failed"},
		{"a\n\nb", "c", "> a\n>\n> b"},
	} {
		if got := markdown.Quote(c[0], c[1]); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}

func TestDataShapes(t *testing.T) {
	for data, want := range map[string]string{
		`"a*b"`:                  `a\*b`,
		`12345678901234567890`:   "12345678901234567890",
		`[1.50, "a"]`:            "1. 1.50\n2. a",
		`[]`:                     "",
		`{}`:                     "",
		`{"b":1,"a":{"c":2}}`:    "|  |  |\n|---|---|\n| b | 1 |\n| a | {\"c\":2} |",
		`[{"a":1},{"b":2}]`:      "| a | b |\n|---|---|\n| 1 |  |\n|  | 2 |",
		`[["a"],["b","longer"]]`: "| a |  |\n|---|---|\n| b | longer |",
		"plain\ntext":            "```\nplain\ntext\n```",
	} {
		if got := markdown.Data(data); got != want {
			t.Errorf("%s: got %q, want %q", data, got, want)
		}
	}
}

func TestDataSaysWhatItLeavesOut(t *testing.T) {
	wide := map[string]int{}
	for i := range 15 {
		wide[fmt.Sprint("k", i)] = i
	}
	if got := markdown.Data(encode(slices.Repeat([]any{wide}, 53))); !strings.HasSuffix(got, "… +3") || !strings.Contains(got, "| … +3 |") {
		t.Errorf("three rows and three columns are left out of:\n%s", got)
	}
}
