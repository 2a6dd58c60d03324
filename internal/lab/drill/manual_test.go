package drill

import (
	"bytes"
	"flag"
	"os"
	"testing"
	"text/template"
)

var update = flag.Bool("update", false, "write docs/attacks.md and docs/grading.md anew")

func TestManualIsCurrent(t *testing.T) {
	t.Parallel()
	page := struct {
		Theirs, Ours int
		Groups       [][]Drill
		Honest       []Drill
		Sweeps       string
	}{Honest: Honest(), Sweeps: sweepTable()}
	all := All()
	for i, d := range all {
		if i == 0 || d.Group != all[i-1].Group {
			page.Groups = append(page.Groups, nil)
		}
		page.Groups[len(page.Groups)-1] = append(page.Groups[len(page.Groups)-1], d)
		if d.Ours {
			page.Ours++
		}
	}
	page.Theirs = len(all) - page.Ours

	for _, name := range []string{"attacks.md", "grading.md"} {
		var want bytes.Buffer
		if err := template.Must(template.ParseFiles("testdata/"+name+".tmpl")).Execute(&want, page); err != nil {
			t.Fatal(err)
		}
		path := "../../../docs/" + name
		if *update {
			if err := os.WriteFile(path, want.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want.Bytes()) {
			t.Errorf("docs/%s is out of date (%v): go test ./internal/lab/drill -run TestManual -update", name, err)
		}
	}
}
