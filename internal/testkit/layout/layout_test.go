// Package layout holds the tests of the rules in docs/architecture.md.
package layout

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// rows lists the packages from the bottom up. A folder stands for all below it.
var rows = [][]string{
	{"keys", "clocks", "protocol"},
	{"net"},
	{"internal/view", "internal/pieces", "internal/bulkhead"},
	{"internal/config", "internal/engine", "internal/review", "internal/files", "internal/store"},
	{"internal/arbiter"},
	{"internal/device"},
	{"internal/lab"},
	{"ui"},
	{"cmd/pawnterm"},
}

// forTests are no part of the program.
var forTests = []string{"internal/testkit", "tools", "examples"}

// core reads no clock, socket, disk or global randomness.
var core = []string{"keys", "clocks", "protocol", "internal/view", "internal/device/player", "internal/arbiter/referee"}

func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") })
}

func rowOf(pkg string) int {
	return slices.IndexFunc(rows, func(row []string) bool { return within(pkg, row...) })
}

type goPackage struct {
	ImportPath, Dir         string
	GoFiles, IgnoredGoFiles []string // the second are for other systems
	Deps                    []string // all that it links
}

func (p goPackage) name() string { return strings.TrimPrefix(p.ImportPath, "pawnterm/") }

var goList = sync.OnceValues(exec.Command("go", "list", "-json=ImportPath,Dir,GoFiles,IgnoredGoFiles,Deps", "pawnterm/...").Output)

func program(t *testing.T) (packages []goPackage) {
	t.Helper()
	listed, err := goList()
	for decoder := json.NewDecoder(bytes.NewReader(listed)); err == nil && decoder.More(); {
		var p goPackage
		if err = decoder.Decode(&p); !within(p.name(), forTests...) {
			packages = append(packages, p)
		}
	}
	if err != nil || len(packages) == 0 {
		t.Fatalf("listed %d packages: %v", len(packages), err)
	}
	return packages
}

// eachUse visits every import of a package, as "os", and every name used from one, as "os.Stdin".
func eachUse(t *testing.T, p goPackage, visit func(file, use string)) {
	t.Helper()
	for _, name := range slices.Concat(p.GoFiles, p.IgnoredGoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(name, "_test.go") || file.Name.Name == "main" && p.name() != "cmd/pawnterm" { // a generator
			continue
		}
		var onlyReads ast.Expr
		imported := map[string]string{}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ImportSpec:
				pkg, _ := strconv.Unquote(node.Path.Value)
				if imported[path.Base(pkg)] = pkg; node.Name != nil {
					imported[node.Name.Name] = pkg
				}
				visit(path.Join(p.name(), name), pkg)
			case *ast.CallExpr:
				if types.ExprString(node) == "runtime.GOMAXPROCS(0)" {
					onlyReads = node.Fun
				}
			case *ast.SelectorExpr:
				if pkg, ok := node.X.(*ast.Ident); ok && node != onlyReads && imported[pkg.Name] != "" {
					visit(path.Join(p.name(), name), imported[pkg.Name]+"."+node.Sel.Name)
				}
			case *ast.FuncDecl:
				if node.Name.Name == "init" && node.Recv == nil {
					visit(path.Join(p.name(), name), "func init")
				}
			}
		}
	}
}

func TestPackagesLinkOnlyTheirRowAndThoseBelow(t *testing.T) {
	for _, p := range program(t) {
		if rowOf(p.name()) < 0 {
			t.Errorf("%s is in no row", p.name())
		}
		for _, dep := range p.Deps {
			pkg, ours := strings.CutPrefix(dep, "pawnterm/")
			if ours && (rowOf(pkg) > rowOf(p.name()) || rowOf(pkg) < 0 || within(p.name(), core...) && !within(pkg, core...)) {
				t.Errorf("%s links %s", p.name(), pkg)
			}
		}
	}
}

func TestFrontEndsLinkNeitherSQLiteNorQUIC(t *testing.T) {
	for _, p := range program(t) {
		if !within(p.name(), "ui") || within(p.name(), "ui/demo") { // the demo stages real nodes
			continue
		}
		for _, dep := range p.Deps {
			if dep == "database/sql" || strings.Contains(dep, "sqlite") || strings.Contains(dep, "quic-go") {
				t.Errorf("%s links %s", p.name(), dep)
			}
		}
	}
}

func TestTheCoreTouchesNothingOutside(t *testing.T) {
	banned := []string{
		"os", "net", "syscall", "log", "database", "crypto/rand", "math/rand", "io/fs", "golang.org/x/sys",
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "time.Tick", "time.NewTimer", "time.NewTicker",
	}
	for _, p := range program(t) {
		eachUse(t, p, func(file, use string) {
			if within(p.name(), core...) && within(use, banned...) {
				t.Errorf("%s uses %s", file, use)
			}
		})
	}
}

func TestOnlyCmdTouchesWhatIsGlobalToTheProcess(t *testing.T) {
	global := []string{
		"os.Stdin", "os.Stdout", "os.Stderr", "os.Args", "os.Exit", "os.Chdir", "fmt.Print", "fmt.Printf", "fmt.Println",
		"os.Getenv", "os.LookupEnv", "os.Environ", "os.ExpandEnv", "os.Setenv", "os.Unsetenv", "os/signal", "log", "flag",
		"runtime.GOMAXPROCS", "runtime.Gosched", "runtime.GC", "runtime/debug.SetGCPercent", "runtime/debug.SetMemoryLimit", "runtime/debug.SetCrashOutput",
	}
	for _, p := range program(t) {
		eachUse(t, p, func(file, use string) {
			if use == "func init" || !within(p.name(), "cmd") && slices.Contains(global, use) {
				t.Errorf("%s uses %s", file, use)
			}
		})
	}
}
