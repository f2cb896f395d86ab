package html

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/report/document"
)

// pathShortener replaces each of some paths by its last part. It changes only copies.
type pathShortener struct{ replacer *strings.Replacer }

func newPathShortener(paths []string) pathShortener {
	var pairs []string
	for _, path := range paths {
		path = filepath.Clean(path)
		if filepath.Dir(path) != "." {
			pairs = append(pairs, path, filepath.Base(path))
		}
	}
	return pathShortener{strings.NewReplacer(pairs...)}
}

func (s pathShortener) inText(text string) string { return s.replacer.Replace(text) }

func (s pathShortener) inList(texts []string) []string {
	shortened := make([]string, len(texts))
	for i, text := range texts {
		shortened[i] = s.inText(text)
	}
	return shortened
}

func (s pathShortener) inShareLists(lists document.ShareLists) (blocks []block) {
	for _, list := range lists {
		var items []string
		for _, item := range list.Items {
			items = append(items, item.Share+": "+item.Text)
		}
		blocks = append(blocks, block{Paragraph: s.inText(list.Title)}, block{List: s.inList(items)})
	}
	return blocks
}

func (s pathShortener) inTable(table document.Table) document.Table {
	table.Rows = slices.Clone(table.Rows)
	for i, row := range table.Rows {
		table.Rows[i] = s.inList(row)
	}
	return table
}

func (s pathShortener) inBars(figure document.Bars) document.Bars {
	figure.Rows = slices.Clone(figure.Rows)
	for i, row := range figure.Rows {
		figure.Rows[i].Label = s.inText(row.Label)
	}
	return figure
}

func (s pathShortener) inCommands(commands document.Commands) document.Commands {
	commands = slices.Clone(commands)
	for i, command := range commands {
		commands[i].Purpose = s.inText(command.Purpose)
		commands[i].Text = s.inText(command.Text)
	}
	return commands
}
