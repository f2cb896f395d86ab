// Package document is a result as people read it: paragraphs, tables and figures, in order.
// It knows nothing of what they mean, nor of the format that they are written in.
//
//  1. Package report adds blocks to a Document, mostly with Say and AddTable.
//  2. Package text or package html goes through the blocks and writes each.
//
// Every format has paragraphs, headings, alerts and tables. Only text has a Drawing, and only a page has the rest.
// Names from an input go in as they are: each renderer escapes them in its own way.
package document
