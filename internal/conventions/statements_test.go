package conventions

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func TestOneStatementALine(t *testing.T) {
	for _, file := range moduleFiles(t) {
		for _, fault := range packedStatements(file) {
			t.Error(fault)
		}
	}
}

func TestPackedStatementsAreFound(t *testing.T) {
	faultsIn := map[string]int{
		"if x = f(); y {}":                     1,
		"if x++; x > 1 {}":                     1,
		"if f(); y {}":                         1,
		"if x := f(); y {}":                    1,
		"switch x = f(); {}":                   1,
		"a, b := f(), g()":                     1,
		"a, b, c := 1, 2, 3":                   1,
		"const a, b = 1, 2":                    1,
		"f(); g()":                             1,
		"if err := f(); err != nil {}":         0,
		"if value, ok := m[key]; ok {}":        0,
		"a[i], a[j] = a[j], a[i]":              0,
		"low, high := 0, n":                    0,
		"for i, j := 0, len(a); i < j; i++ {}": 0,
	}
	for statement, want := range faultsIn {
		got := packedStatements(parse(t, "sample.go", []byte("package p\nfunc f() {\n"+statement+"\n}")))
		if len(got) != want {
			t.Errorf("%s: got %q, want %d", statement, got, want)
		}
	}
}

func packedStatements(file sourceFile) (faults []string) {
	report := func(n ast.Node, fault string) { faults = append(faults, file.place(n)+": "+fault) }
	ast.Inspect(file.File, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.IfStmt:
			if n.Init != nil && !declaresFor(n.Init, n.Cond) {
				report(n, "the if hides a statement")
			}
		case *ast.SwitchStmt:
			if n.Init != nil && !isDeclaration(n.Init) {
				report(n, "the switch hides a statement")
			}
		case *ast.ValueSpec:
			if len(n.Values) > 1 {
				report(n, "give each value a line")
			}
		}
		lastLine := 0
		for _, statement := range statementsIn(node) {
			assignment, isAssignment := statement.(*ast.AssignStmt)
			if isAssignment && !file.isTest() && isPacked(assignment) {
				report(statement, "give each assignment a line")
			}
			if file.line(statement.Pos()) == lastLine {
				report(statement, "give each statement a line")
			}
			lastLine = file.line(statement.End())
		}
		return true
	})
	return faults
}

func statementsIn(node ast.Node) []ast.Stmt {
	switch n := node.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

func isDeclaration(statement ast.Stmt) bool {
	assignment, isAssignment := statement.(*ast.AssignStmt)
	return isAssignment && assignment.Tok == token.DEFINE && len(assignment.Rhs) == 1
}

// declaresFor accepts the usual form, in which the condition tests what the header has just declared.
func declaresFor(header ast.Stmt, condition ast.Expr) bool {
	if !isDeclaration(header) {
		return false
	}
	declared := sortedTexts(header.(*ast.AssignStmt).Lhs)
	for node := range ast.Preorder(condition) {
		if name, isName := node.(*ast.Ident); isName && slices.Contains(declared, name.Name) {
			return true
		}
	}
	return false
}

// isPacked accepts a swap, and a pair of plain values such as "low, high := 0, n".
func isPacked(assignment *ast.AssignStmt) bool {
	if len(assignment.Rhs) == 1 || slices.Equal(sortedTexts(assignment.Lhs), sortedTexts(assignment.Rhs)) {
		return false
	}
	return len(assignment.Rhs) > 2 || !isPlain(assignment.Rhs[0]) || !isPlain(assignment.Rhs[1])
}

func isPlain(value ast.Expr) bool {
	switch v := value.(type) {
	case *ast.Ident, *ast.BasicLit:
		return true
	case *ast.SelectorExpr:
		return isPlain(v.X)
	}
	return false
}

func sortedTexts(expressions []ast.Expr) []string {
	var texts []string
	for _, expression := range expressions {
		texts = append(texts, types.ExprString(expression))
	}
	slices.Sort(texts)
	return texts
}
