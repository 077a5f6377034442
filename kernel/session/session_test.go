package session_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/session"
)

// recorder writes a cell's output as a transcript shows it. It interrupts the
// cell when that prints "interrupt me".
type recorder struct {
	mu        sync.Mutex
	text      strings.Builder
	batches   int
	interrupt func()
}

func (r *recorder) Stream(_ cell.StreamName, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.batches++
	r.text.WriteString(text)
	if strings.Contains(text, "interrupt me") {
		r.interrupt()
	}
}

func (r *recorder) Display(d cell.Display) {
	r.show(map[bool]string{false: "shown", true: "updated"}[d.Update], d)
}

func (r *recorder) Result(d cell.Display) { r.show("=>", d) }

func (r *recorder) show(label string, d cell.Display) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for mime := range d.Data {
		if mime != "text/plain" {
			fmt.Fprintf(&r.text, "%s %s\n", label, mime)
			return
		}
	}
	fmt.Fprintf(&r.text, "%s %s\n", label, d.Data["text/plain"])
}

func (r *recorder) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

type notebook struct {
	*session.Session
	count int
}

func open(t testing.TB) *notebook {
	t.Helper()
	s, err := session.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return &notebook{Session: s}
}

func (n *notebook) execute(code string) (*recorder, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	n.count++
	out := &recorder{interrupt: cancel}
	return out, n.Execute(ctx, cell.Request{Code: code, Count: n.count}, out)
}

// run returns what the cell shows, with each line of its error behind "! ".
func (n *notebook) run(code string) string {
	out, err := n.execute(code)
	text := out.String()
	if err != nil {
		text += "! " + strings.ReplaceAll(err.Error(), "\n", "\n! ") + "\n"
	}
	return text
}

// A transcript starts with "=== title". Each cell follows ">>>", and its whole
// output, if any, follows "<<<". In the output, "[...]" stands for any text.
func TestTranscripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, transcript := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			cells := strings.Split(transcript, "\n>>>\n")
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+cells[0], func(t *testing.T) { replay(t, cells[1:]) })
		}
	}
}

func replay(t *testing.T, cells []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	n := open(t)
	for _, exchange := range cells {
		code, want, _ := strings.Cut(exchange, "\n<<<\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), `\[\.\.\.\]`, ".*")
		if got := n.run(code); !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(strings.TrimSpace(got)) {
			t.Errorf("In[%d]:\n%s\ngot:\n%s\nwant:\n%s", n.count, code, got, want)
		}
	}
}

func TestManyLinesArriveWholeInFewBatches(t *testing.T) {
	const lines = 50_000
	out, err := open(t).execute(fmt.Sprintf(`for i := range %d { fmt.Println("第", i) }`, lines))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Collect(strings.Lines(out.String()))
	for i, line := range got {
		if line != fmt.Sprintln("第", i) {
			t.Fatalf("line %d is %q", i, line)
		}
	}
	if len(got) != lines || out.batches > lines/50 {
		t.Errorf("%d lines in %d batches", len(got), out.batches)
	}
}

func TestAlternatingStreamsArriveWholeInFewBatches(t *testing.T) {
	const lines = 5000
	out, err := open(t).execute(fmt.Sprintf(`for range %d { fmt.Println("é"); fmt.Fprintln(os.Stderr, "ü") }`, lines))
	if text := out.String(); err != nil || strings.Count(text, "é\n") != lines || strings.Count(text, "ü\n") != lines || out.batches > lines/2 {
		t.Errorf("%d bytes in %d batches, %v", len(text), out.batches, err)
	}
}

func TestFloodIsCutWithANotice(t *testing.T) {
	n := open(t)
	out := n.run(`line := strings.Repeat("x", 1<<20); for range 20 { fmt.Println(line) }`)
	if len(out) > 9<<20 || !strings.Contains(out, "the rest of its output is not shown") {
		t.Errorf("got %d bytes ending in %q", len(out), out[max(0, len(out)-200):])
	}
	if got := n.run(`fmt.Println("next")`); got != "next\n" {
		t.Errorf("the next cell printed %.100q", got)
	}
}
