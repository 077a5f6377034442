package vm

import (
	"go/ast"
	"go/parser"
	"go/types"
	"math"
	"testing"
	"time"
)

// These are the tightest loops, where polls weigh most. Each function starts with
// an op, so it can be assembled again after entry has replaced its first step.
const polledCode = `package main
func loop() (sum float64) { for i := 0; i < 200_000; i++ { sum += float64(i) * 0.5 }; return }
func calls() (sum float64) { for i := 0; i < 50_000; i++ { sum += half(float64(i)) }; return }
func half(v float64) float64 { return v * 0.5 }`

func compilePolled(b *testing.B, entry string) *Program {
	b.Helper()
	m, err := New()
	if err != nil {
		b.Fatal(err)
	}
	file, err := parser.ParseFile(m.FileSet(), "", polledCode, 0)
	if err != nil {
		b.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, err := new(types.Config).Check("main", m.FileSet(), []*ast.File{file}, info)
	if err != nil {
		b.Fatal(err)
	}
	p, err := m.Compile(Source{Package: pkg, Files: []*ast.File{file}, Info: info, Entry: entry})
	if err != nil {
		b.Fatal(err)
	}
	return p
}

// removePolls leaves each call its stack check.
func removePolls(p *Program) {
	for _, name := range []string{"loop", "calls", "half"} {
		c := p.interp.funcs[p.main.Func(name)]
		body := p.assemble(c)
		for i := range body.ops {
			if body.ops[i].code == opLoop {
				body.ops[i].code = opJump
			}
		}
		c.steps()[0] = func(fr *frame) {
			if stackUsed() <= maxStack {
				body.execute(fr)
			}
		}
	}
}

// BenchmarkPolls runs code with and without its polls in turn, and compares the least times.
func BenchmarkPolls(b *testing.B) {
	NewTask(nil).Stop(nil) // polls cost most once a session has had an interrupt
	for _, entry := range []string{"loop", "calls"} {
		b.Run(entry, func(b *testing.B) {
			with, without := compilePolled(b, entry), compilePolled(b, entry)
			removePolls(without)
			least := map[*Program]float64{with: math.Inf(1), without: math.Inf(1)}
			for b.Loop() {
				for p := range least {
					start := time.Now()
					<-NewTask(func(err error) { b.Error(err) }).Go(p.Run)
					least[p] = min(least[p], time.Since(start).Seconds())
				}
			}
			b.ReportMetric(100*(least[with]/least[without]-1), "%polls")
		})
	}
}
