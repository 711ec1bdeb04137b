package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

const maxUnzipped = 256 << 20

// readWorkbook reads every visible sheet that has the header.
func readWorkbook(file string, data []byte, columns []Column) ([]Row, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return nil, fmt.Errorf("%s: not a readable workbook (%w); save it again as .xlsx, with no password", file, err)
	}
	defer book.Close()
	var rows []Row
	found := false
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err == nil && !visible {
			continue
		}
		s, err := readSheet(book, name)
		if err != nil {
			return nil, fmt.Errorf("%s: sheet %q cannot be read (%w); save it again as .xlsx", file, name, err)
		}
		s.name = file
		if book.SheetCount > 1 {
			s.name += "[" + name + "]"
		}
		top, named := findHeader(s.records, columns)
		if named == 0 {
			continue
		}
		more, err := s.rows(top, columns)
		if err != nil {
			return nil, err
		}
		rows, found = append(rows, more...), true
	}
	if !found {
		return nil, noHeader(file, columns)
	}
	return rows, nil
}

func readSheet(book *excelize.File, name string) (sheet, error) {
	shown, shownErr := book.GetRows(name)
	raw, rawErr := book.GetRows(name, excelize.Options{RawCellValue: true})
	merged, mergedErr := book.GetMergeCells(name, true)
	properties, propertiesErr := book.GetWorkbookProps()
	if err := errors.Join(shownErr, rawErr, mergedErr, propertiesErr); err != nil {
		return sheet{}, err
	}
	for _, area := range merged {
		left, top, startErr := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := errors.Join(startErr, endErr); err != nil {
			return sheet{}, err
		}
		fillDown(shown, left-1, top-1, bottom)
		fillDown(raw, left-1, top-1, bottom)
	}
	s := sheet{date1904: properties.Date1904 != nil && *properties.Date1904}
	for i, cells := range shown[:min(len(shown), len(raw))] {
		if !blank(cells) {
			s.records = append(s.records, record{line: i + 1, cells: cells, raw: raw[i]})
		}
	}
	return s, nil
}

// fillDown gives the value of a merged cell to each row that it spans.
func fillDown(rows [][]string, column, top, end int) {
	if top >= len(rows) || column >= len(rows[top]) {
		return
	}
	for i := top + 1; i < min(end, len(rows)); i++ {
		rows[i] = slices.Concat(rows[i], make([]string, max(0, column+1-len(rows[i]))))
		rows[i][column] = rows[top][column]
	}
}
