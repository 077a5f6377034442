package petri

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSparseEquationsAgainstDenseOnes(t *testing.T) {
	rng := random(1, 98)
	for _, size := range []int{1, 7, 64, 150} {
		sparse := newNormal(size)
		for trial := range 6 {
			const damping = 0.01
			dense, b := mat.NewSymDense(size, nil), make([]float64, size)
			for i := range b {
				dense.SetSym(i, i, damping)
				b[i] = float64(rng.IntN(5) - 1)
			}
			b[0] = 1
			sparse.clear()
			for range size {
				var row []entry
				free := mat.NewVecDense(size, nil)
				for _, j := range slices.Sorted(slices.Values(rng.Perm(size)[:min(size, rng.IntN(2+trial))])) {
					if row = append(row, entry{j, rng.NormFloat64()}); b[j] != 0 {
						free.SetVec(j, row[len(row)-1].value)
					}
				}
				sparse.add(row, 0.5)
				dense.SymRankOne(dense, 0.5, free)
			}
			var want mat.VecDense
			if err := want.SolveVec(dense, mat.NewVecDense(size, b)); err != nil {
				t.Fatal(err)
			}
			if !sparse.solve(b, damping) || !floats.EqualApprox(b, want.RawVector().Data, 1e-9) {
				t.Fatalf("size %d, trial %d: got %v, want %v", size, trial, b, want.RawVector().Data)
			}
		}
	}
}

func TestRevisionEqualsReasoningAnew(t *testing.T) {
	for seed := range 20 {
		n, rng := tangled(5+10*seed, seed), random(seed, 97)
		p := problem{net: n, set: must(n.Sample(10, seed))}
		marks, change := p.allMarks(), n.newRevision()
		for range 10 {
			before := slices.Clone(n.theta)
			n.draw(rng.IntN(len(n.nodes)), rng, 1)
			n.theta[rng.IntN(len(n.theta))] = rng.Float64()
			for row, want := range p.allMarks() {
				was := slices.Clone(marks[row])
				change.spread(marks[row], n.changedFrom(before)...)
				undone := slices.Clone(marks[row])
				if change.undo(undone); !slices.Equal(marks[row], want) || !slices.Equal(undone, was) {
					t.Fatalf("seed %d: got %v, want %v; undone %v, want %v", seed, marks[row], want, undone, was)
				}
			}
		}
	}
}
