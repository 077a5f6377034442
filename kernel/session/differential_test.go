package session_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// grammar makes numeric code in which numbers flow into every place that could
// keep a box that the interpreter goes on to reuse. Capitals are rules.
var grammar = map[string][]string{
	"I": {"a", "b", "c", "g", "a", "b", "N", "(I + I)", "(I - I)", "(a * I)", "(I & I)", "(I ^ I)", "(I | I)", "(I % 7)", "(I / 3)",
		"(b << 0)", "(c >> (I & 3))", "(-I)", "(+I)", "int(U)", "int(int64(I))", "int(id(I))", "int(int8(a))", "min(I, I)", "max(I)",
		"s[I&3]", "m[I&3]", "p.n", "len(kept)", "same(I)", "int(math.Mod(tame(F), 50))", "deep(I & 3, I)", "any(I).(int)",
		"(^I)", "(a << (U & 7))", "(I &^ I)", "grid[I&1][I&3]", "cells[I&1].n", "int(bytes[I&3])", "len(row)", "names[label(I)]", "twice(I)", "id(I).next()"},
	"F": {"x", "y", "z", "h", "x", "y", "N.5", "(F + F)", "(F - F)", "float64(x * F)", "(F / y)", "(-F)", "float64(I)", "float64(meters(F))",
		"float64(float32(y))", "math.Abs(F)", "math.Max(F, F)", "math.Floor(F)", "max(F, F)", "p.v", "same(F)", "real(complex(F, F))",
		"min(F, F)", "math.Sqrt(math.Abs(F))", "float64(U)", "cells[I&1].v", "same(p).v"},
	"U": {"u", "u", "(u + U)", "(u * U)", "uint64(a)", "uint64(uint(b))", "(U >> 1)", "(U << (I & 63))", "(-U)", "(U / 3)", "(U ^ U)", "min(U, U)"},
	"B": {"I < I", "I >= I", "I == I", "I != I", "F < F", "F >= F", "F != F", "F > F", "U < U", "!(B)", "(B && B)", "(B || B)",
		"ok", "same(B)", "(B) == ok", "F <= F", "F == F", "I <= I", "U == U", "flags[I&1]", "math.NaN() < F", "math.NaN() != F"},
	"N": {"0", "1", "2", "3", "7", "300"},
	"S": {"a = I", "b = I", "c = I", "g = I", "a++", "c += I", "x = F", "y = F", "z += F", "h = F", "u = U", "a = b", "y = x",
		"a, b = b, a", "a, b, c = b, c, I", "x, y = y, F", "x, y, z = z, x, y", "a, x = pair(I, F)", "s[I&3] = I", "m[I&3] = I", "p = point{I, F}", "p.n = I",
		"kept = append(kept, I, F)", "kept = append(kept, a, x, u)", "kept = append(kept, id(I), meters(F), int64(I), uint(U), uint64(c+I))", "kept = append(kept, p, s[0])",
		"{ v := I; later = append(later, func() any { return v }) }", "defer keep(I, F)", "{ ch <- I; S; b = <-ch }",
		"ok = B", "flags[I&1] = B", "kept = append(kept, ok, B)", "bytes[I&3] = byte(a)", "cells[I&1] = p", "p = cells[I&1]", "cells[I&1].v += F",
		"cells[0], cells[1] = cells[1], cells[0]", "grid[I&1][I&3] = I", "row = grid[I&1]", "s, row = row, s", "row = append(row[:4:4], I)", "names[label(I)] += I",
		"kept = append(kept, grid[I&1][1:], row)", "{ f := id(I).next; S; a = f() }", "for _, q := range cells { S; p.n += q.n; kept = append(kept, q) }",
		"if B { T }", "if B { T } else { T }", "switch I & 3 { case 0: T; case 1: T; fallthrough; default: T }",
		"for i := range 3 { a += i; T }", "for i, w := 0, F; i < 3; i, w = i+1, x { T; y = w; if B { continue }; T }",
		"for i := 0; i < 4; i++ { old := b; T; c = old; if B { break } }", "for _, v := range s { T; c -= v }", "for v := range slices.Values(s) { g += v }"},
	"T": {"S", "S; S", "S; S; S"},
}

var rule = regexp.MustCompile(`\b[IFUBNST]\b`)

func expand(random *rand.Rand, text string, depth int) string {
	return rule.ReplaceAllStringFunc(text, func(name string) string {
		choices := grammar[name]
		if depth <= 0 {
			choices = choices[:3]
		}
		return expand(random, choices[random.IntN(len(choices))], depth-1)
	})
}

const numericPrelude = `package main
import ("fmt"; "math"; "slices")
type id int
type meters float64
type point struct { n int; v float64 }
var (g int; h float64; kept []any; later []func() any; _ = slices.Max[[]int])
func (n id) next() int { return int(n) + 1 }
func label(n int) string { return "abc"[n&1:] }
var twice = func(n int) int { if n&1 == 0 { return n }; return 2 * n }
func same[T any](v T) T { return v }
func pair(n int, v float64) (int, float64) { return n + 1, v }
func keep(n int, v float64) { kept = append(kept, n, v) }
func deep(n, v int) int { if n == 0 { return v }; w := v * 3; return w - deep(n-1, v+1) + w }
func tame(v float64) float64 { if math.Abs(v) < 1e9 { return v }; return 1 }
func run(f func(int, float64)) {
	g, h, kept, later = 1, 2, nil, nil
	f(1, 0.25); f(500, -3)
	for _, get := range later { kept = append(kept, get()) }
	fmt.Println(g, h, kept)
}
`

func TestRandomNumericCodeMatchesTheCompiler(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var functions []string
	for range 150 {
		functions = append(functions, "run(func(a int, x float64) {"+
			"b, c, y, z, u, s, m, p, ch := 2, 3, 1.5, 2.5, uint64(9), []int{1, 2, 3, 4}, map[int]int{}, point{}, make(chan int, 9); "+
			"ok, flags, bytes, cells, names := true, [2]bool{}, []byte{1, 2, 3, 200}, []point{{1, 2}, {3, 4}}, map[string]int{}; "+
			"grid, row := [][]int{{5, 6, 7, 8}, {9, 8, 7, 6}}, []int{4, 3, 2, 1}; "+
			expand(random, "for range 3 { T; T }; T", 6)+
			"; kept = append(kept, a+1, b+1, c+1, x+1, y+1, z+1, u+1, s, m, p, len(ch), ok, flags, bytes, cells, names, grid, row) })")
	}
	code := numericPrelude + "func main() {\n" + strings.Join(functions, "\n") + "\n}"
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	compiled, err := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, compiled)
	}
	got, want := strings.Split(open(t).run(code), "\n"), strings.Split(string(compiled), "\n")
	for i, function := range functions {
		if got[i] != want[i] {
			t.Fatalf("%s\ngot:  %s\nwant: %s", function, got[i], want[i])
		}
	}
}
