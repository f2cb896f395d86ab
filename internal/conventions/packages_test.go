package conventions

import (
	"go/ast"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestEveryPackageSaysWhatItIsForAndHowItWorks(t *testing.T) {
	sentenceEnd := regexp.MustCompile(`[.:](\s|$)`)
	comments := map[string]string{}
	for _, file := range moduleFiles(t) {
		if !file.isTest() {
			comments[file.folder()] += file.Doc.Text()
		}
	}
	for folder, comment := range comments {
		if len(sentenceEnd.FindAllString(comment, -1)) < 2 {
			t.Errorf("%s: the package's comment needs a sentence on what it is for, and at least one on how it works", folder)
		}
	}
}

func TestWarningsComeFromTheTable(t *testing.T) {
	files := moduleFiles(t)
	isCode := map[string]bool{}
	for _, file := range files {
		if file.path != "internal/warning/codes.go" {
			continue
		}
		for node := range ast.Preorder(file.File) {
			if call, isCall := node.(*ast.CallExpr); isCall {
				isCode[stringIn(call.Args[0])] = true
			}
		}
	}
	if !isCode["off_cpu"] {
		t.Fatal("the table of warnings was not found")
	}
	for _, file := range files {
		if file.isTest() || file.folder() == "internal/warning" {
			continue
		}
		for node := range ast.Preorder(file.File) {
			text := stringIn(node)
			isReleasedConstant := text == "unreliable" && file.folder() == "trace"
			isNameOfARole := file.path == "internal/graph/meaning.go"
			if isCode[text] && !isReleasedConstant && !isNameOfARole {
				t.Errorf("%s: take %q from package warning", file.place(node), text)
			}
		}
	}
}

func stringIn(node ast.Node) string {
	literal, isLiteral := node.(*ast.BasicLit)
	if !isLiteral || !strings.HasPrefix(literal.Value, `"`) {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}
