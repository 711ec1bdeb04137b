package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var columns = []Column{
	{Name: "item", Spellings: []string{"物品", "name"}, Required: true},
	{Name: "owner", Spellings: []string{"负责人"}},
	{Name: "date", Date: true},
}

func show(rows []Row) string {
	var texts []string
	for _, r := range rows {
		texts = append(texts, fmt.Sprintf("%d:%s|%s|%s", r.Line, r.Cells["item"], r.Cells["owner"], r.Cells["date"]))
	}
	return strings.Join(texts, " ")
}

func TestText(t *testing.T) {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("物品,负责人\n甲,数仓\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("物品\t负责人\r\n甲\t数仓\r\n")
	for name, c := range map[string]struct{ text, encoding, want string }{
		"plain":            {"item,owner\na,b", "", "2:a|b|"},
		"mark and CRLF":    {"\uFEFFitem,owner\r\na,b\r\n", "", "2:a|b|"},
		"mark beats name":  {"\uFEFFitem\n甲", "gbk", "2:甲||"},
		"semicolons":       {"Item;OWNER (team)\na,1;b", "", "2:a,1|b|"},
		"tabs":             {"item\towner\tdate\na\t\t20250812", "", "2:a||20250812"},
		"sep line":         {"sep=:\nitem:owner\na:b", "", "3:a|b|"},
		"titles and gaps":  {"Item\nsaved, today\n\nitem,owner\n,\n\na,b\nitem,owner\nc", "", "7:a|b| 9:c||"},
		"padding":          {" item , owner \n\u00a0a\u200b , \"b, c\"", "", "2:a|b, c|"},
		"quotes":           {"item,owner\n\"x\ny\",say \"hi\"\nz,", "", "2:x\ny|say \"hi\"| 4:z||"},
		"better spelling":  {"name,item\na,b", "", "2:b||"},
		"Excel's numbers":  {"item,date\n=\"007\",45881", "", "2:007||2025-08-12"},
		"pasted from chat": {"```csv\nitem\na\n```", "", "3:a||"},
		"gbk":              {gbk, "GBK", "2:甲|数仓|"},
		"Unicode text":     {utf16, "", "2:甲|数仓|"},
	} {
		if rows, err := Read("t.csv", []byte(c.text), c.encoding, columns); err != nil || show(rows) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, show(rows), err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"t.csv", "item\n\xbc\xd7", "t.csv:2: the text is not UTF-8; save it as UTF-8, or name its encoding, as in `encoding: gbk`"},
		{"t.csv", "", "t.csv:1: no header row"},
		{"t.csv", "a,b\n1,2", `names the columns "item"`},
		{"t.csv", "item,owner\na,b,c", "t.csv:2: 3 cells, but the header has 2"},
		{"t.csv", "item,owner\na,\"b\nc,d\n", "t.csv:2: a quoted cell does not end"},
		{"t.csv", "item,onwer\na,b", `t.csv:1: unknown column "onwer"; did you mean "owner"?`},
		{"t.csv", "item,Item\na,b", "two columns"},
		{"t.xls", "", "save it as .xlsx"},
		{"t.xlsx", "item\na", "t.xlsx: not a readable workbook"},
	} {
		if _, err := Read(c.file, []byte(c.text), "", columns); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v; want %q", c.text, err, c.want)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	_, sheetErr := book.NewSheet("List")
	thousands, styleErr := book.NewStyle(&excelize.Style{NumFmt: 3})
	err := errors.Join(sheetErr, styleErr,
		book.SetCellValue("Sheet1", "A1", "How to fill this in"),
		book.SetCellValue("List", "A1", "Our things"),
		book.SetSheetRow("List", "B3", &[]string{"物品", "负责人", "Date"}),
		book.SetSheetRow("List", "B4", &[]any{1234567, "ops", time.Date(2025, 8, 12, 0, 0, 0, 0, time.UTC)}),
		book.SetSheetRow("List", "B5", &[]any{" b ", nil, 20250813}),
		book.SetCellStyle("List", "B4", "B4", thousands),
		book.MergeCell("List", "C4", "C5"),
	)
	data, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	rows, err := Read("t.XLSX", data.Bytes(), "", columns)
	if want := "4:1234567|ops|2025-08-12 5:b|ops|20250813"; err != nil || show(rows) != want || rows[1].Place != "t.XLSX[List]:5" {
		t.Errorf("got %v, %v; want %q", rows, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\ntitle\nitem;date\n\"a\nb\";45881\n")
	f.Add("item,owner\r\na,\"b")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := Read("t.csv", []byte(text), "", columns)
		if err != nil && !strings.HasPrefix(err.Error(), "t.csv:") {
			t.Errorf("no place in %v", err)
		}
		last := 1
		for _, r := range rows {
			if r.Line <= last || len(r.Cells) == 0 {
				t.Errorf("row %v after line %d", r, last)
			}
			last = r.Line
		}
	})
}
