// Package report writes the result of each command, as text, Markdown, HTML, JSON or CSV.
//
// It only renders. What is worth saying is decided in package reportdata, and this package finds the words for it.
//
//  1. A command calls the function for its result, such as Advice or Path, with an Output.
//  2. That function wraps the result in a type with the three methods of Result: Document, JSON and CSV.
//  3. Write calls the method that the format needs, and hands what it returns to package text or html.
//
// The files of one result share a prefix, and the one that ends in _data.go has its JSON and CSV. Keys and columns are
// released: add to them, but do not rename or remove any. The phrases that results have in common are in wording.go.
//
// Overview is the page of the report command, and has no other format. Package export writes runs for other viewers.
package report
