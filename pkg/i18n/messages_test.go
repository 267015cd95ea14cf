package i18n_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/testenv"
)

// TestEveryMessageHasBothLanguages reads every i18n.M and Lang.T call in the checkout.
func TestEveryMessageHasBothLanguages(t *testing.T) {
	files := token.NewFileSet()
	checked := 0
	err := filepath.WalkDir(testenv.Root(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && isMessage(call) {
				checked++
				if fault := faultOf(call); fault != "" {
					t.Errorf("%s: %s", files.Position(call.Pos()), fault)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d messages: %v", checked, err)
	}
}

func TestAFaultyMessageIsCaught(t *testing.T) {
	for _, source := range []string{
		`i18n.M("só português", "")`,
		`i18n.M("%d erros", "errors", n)`,
		`i18n.M("%s e %d", "%d and %s", a, b)`,
		`lang.T("%s" + " e %s", "%s and %s", a)`,
	} {
		call, err := parser.ParseExpr(source)
		if err != nil || !isMessage(call.(*ast.CallExpr)) || faultOf(call.(*ast.CallExpr)) == "" {
			t.Errorf("%s passed (%v)", source, err)
		}
	}
}

func isMessage(call *ast.CallExpr) bool {
	function, ok := call.Fun.(*ast.SelectorExpr)
	return ok && (function.Sel.Name == "M" || function.Sel.Name == "T") && len(call.Args) >= 2
}

func faultOf(call *ast.CallExpr) string {
	pt, ptKnown := literal(call.Args[0])
	en, enKnown := literal(call.Args[1])
	switch {
	case !ptKnown || !enKnown:
		return ""
	case strings.TrimSpace(pt) == "" || strings.TrimSpace(en) == "":
		return "a language is missing"
	case !maps.Equal(verbs(pt), verbs(en)):
		return "the two languages use their arguments differently"
	case !call.Ellipsis.IsValid() && len(verbs(pt)) != len(call.Args)-2:
		return "the arguments do not match the format"
	}
	return ""
}

func literal(expr ast.Expr) (string, bool) {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(expr.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftKnown := literal(expr.X)
		right, rightKnown := literal(expr.Y)
		return left + right, leftKnown && rightKnown
	}
	return "", false
}

var verb = regexp.MustCompile(`%[-+#0-9.]*(?:\[(\d+)\])?(.?)`)

// verbs maps each argument's position to the verb that prints it.
func verbs(format string) map[int]string {
	found, position := map[int]string{}, 0
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		position++
		if match[1] != "" {
			position, _ = strconv.Atoi(match[1])
		}
		found[position] = match[2]
	}
	return found
}
