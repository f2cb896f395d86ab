// Package text writes results as plain text, Markdown, CSV and JSON.
//
// WritePlain and WriteMarkdown take a document, and leave out what only a page can show. WriteCSV takes rows, and
// WriteJSON a value. Names come from files that anyone may have written, so each format keeps them from being obeyed:
// by a terminal as an escape sequence, by a viewer as markup, or by a spreadsheet as a formula.
package text
