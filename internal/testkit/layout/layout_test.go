// Package layout holds the tests of the rules in docs/architecture.md.
package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// rows lists the packages from the bottom up. A folder stands for all below it.
var rows = []string{
	"keys", "clocks", "protocol", "protocol/board", "protocol/game", "internal/view", "internal/device/player", "internal/arbiter/referee",
	"internal/pieces", "internal/files/pgn", "internal/files/gamefile", "internal/lab/conformance", "internal/config", "internal/store", "internal/engine", "internal/review", "net",
	"internal/device/node", "internal/device/bot", "internal/device/doctor", "internal/arbiter", "internal/lab/sim", "internal/lab/drill", "ui", "cmd/pawnterm",
}

// forTests are no part of the program.
var forTests = []string{
	"internal/testkit/testenv", "internal/testkit/gametest", "internal/testkit/plainverify", "internal/testkit/netns", "internal/testkit/ptytest", "internal/testkit/e2e",
	"internal/testkit/crowd", "tools", "examples",
}

const lastCore = "internal/arbiter/referee"

func within(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

func rowOf(pkg string) int {
	for i, row := range slices.Backward(rows) {
		if within(pkg, row) {
			return i
		}
	}
	return -1
}

// eachFile visits the files that go into the program.
func eachFile(t *testing.T, visit func(path string, row int, file *ast.File)) {
	t.Helper()
	visited := 0
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../../../")
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(pkg, "testdata") ||
			slices.ContainsFunc(forTests, func(folder string) bool { return within(pkg, folder) }) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" && pkg != "cmd/pawnterm" { // a generator
			return err
		}
		if rowOf(pkg) < 0 {
			t.Errorf("%s is in no row", pkg)
		}
		visited++
		visit(path, rowOf(pkg), file)
		return nil
	})
	if err != nil || visited == 0 {
		t.Fatalf("read %d files: %v", visited, err)
	}
}

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	return paths
}

func TestImportsPointDown(t *testing.T) {
	eachFile(t, func(path string, row int, file *ast.File) {
		for _, imported := range importsOf(file) {
			pkg, ours := strings.CutPrefix(imported, "pawnterm/")
			if ours && (rowOf(pkg) > row || rowOf(pkg) < 0) {
				t.Errorf("%s imports %s", path, pkg)
			}
			if rows[max(row, 0)] == "ui" && (pkg == "net" || pkg == "internal/store" || pkg == "database/sql") {
				t.Errorf("%s imports %s, and the screens know no sockets or SQL", path, pkg)
			}
		}
	})
}

func TestTheCoreTouchesNothingOutside(t *testing.T) {
	banned := []string{"os", "net", "syscall", "log", "database", "crypto/rand", "math/rand", "io/fs", "golang.org/x/sys"}
	clockReads := []string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}
	eachFile(t, func(path string, row int, file *ast.File) {
		if row > rowOf(lastCore) {
			return
		}
		for _, imported := range importsOf(file) {
			if slices.ContainsFunc(banned, func(folder string) bool { return within(imported, folder) }) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "time" && slices.Contains(clockReads, selector.Sel.Name) {
					t.Errorf("%s calls time.%s", path, selector.Sel.Name)
				}
			}
		}
	})
}
