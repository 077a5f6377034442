package dfnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fnnlab/fnnlab/fnnlib/internal/gram"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
	"github.com/fnnlab/fnnlab/fnnlib/internal/lsq"
)

// mostMagnified is the most by which normal equations may magnify rounding, so
// that it stays well below tie.
const mostMagnified = 1e7

// refitSpace is the memory that refits reuse.
type refitSpace struct {
	blocks            []lanes.Block
	normal, penalised gram.Matrix
}

// refitting fits a new model to the memory and to one more sample.
type refitting struct {
	ctx   context.Context
	net   *Net
	model *model
	next  sample

	// The samples in two forms, each made when it is first needed.
	plain  *lsq.Factor
	normal *gram.Matrix
	// largest is the largest sum of squares of a regressor; a bound below it until there is normal.
	largest float64
}

// refit returns the model of the given rules, fitted to the memory and to next.
func (n *Net) refit(ctx context.Context, rules []rule, u units, p *prior, next sample) (m *model, err error) {
	m = n.newModel(rules, u, p)
	r := refitting{ctx: ctx, net: n, model: m, next: next}
	m.weight = float64(n.memory.len() + 1)
	if n.config.HalfLife > 0 {
		m.weight = 0
		for slot := range n.memory.len() + 1 {
			scale := r.scale(slot)
			m.weight += scale * scale
		}
	}
	if r.largest = m.weight; p == nil {
		err = r.eachBlock(m.factor.AddBlock)
	} else {
		err = r.regularise()
	}
	if err != nil {
		return nil, err
	}
	m.solve()
	return m, nil
}

func (r *refitting) sample(slot int) sample {
	if slot < r.net.memory.len() {
		return r.net.memory.at(slot)
	}
	return r.next
}

// scale is the root of a sample's weight, under a HalfLife.
func (r *refitting) scale(slot int) float64 {
	return math.Exp2(float64(r.sample(slot).index-r.next.index) / r.net.config.HalfLife / 2)
}

// penalised returns the factor of the samples with a penalty of at least minRidge
// on each regressor. Normal equations are three times faster than reflections,
// and serve unless a small penalty or a close fit would cost them too many digits.
func (r *refitting) penalised(ridge []float64) (*lsq.Factor, error) {
	columns, outputs := len(ridge), len(r.model.weights)
	bearable := mostMagnified * slices.Min(ridge)
	if r.normal == nil && r.largest < bearable {
		if err := r.formNormal(columns, outputs); err != nil {
			return nil, err
		}
	}
	if r.largest < bearable {
		m := &r.net.space.penalised
		m.Set(r.normal)
		for c, penalty := range ridge {
			m.Row(c)[0] += penalty
		}
		factor, accurate := lsq.FromNormal(m, columns, outputs), true
		for k := range outputs {
			accurate = accurate && factor.Residual(k)*mostMagnified >= r.normal.Row(columns + k)[0]
		}
		if accurate {
			return factor, nil
		}
	}
	if r.plain == nil {
		r.plain = lsq.New(columns, outputs)
		r.plain.Penalise(slices.Repeat([]float64{minRidge}, columns))
		if err := r.eachBlock(r.plain.AddBlock); err != nil {
			return nil, err
		}
	}
	factor, rest := r.plain.Clone(), slices.Clone(ridge)
	floats.AddConst(-minRidge, rest)
	factor.Penalise(rest)
	return factor, nil
}

func (r *refitting) formNormal(columns, outputs int) error {
	r.normal = &r.net.space.normal
	r.normal.Reset(columns + outputs)
	err := r.eachBlock(func(block []lanes.Block, rows int) {
		for i := range min(rows, lanes.Size) {
			row := r.normal.Next()[:len(block)]
			for c := range block {
				row[c] = block[c][i]
			}
		}
	})
	r.normal.Flush()
	for c := range columns {
		r.largest = max(r.largest, r.normal.Row(c)[0])
	}
	return err
}

// eachBlock gives take the rows that [model.regressors] would, many at a time.
func (r *refitting) eachBlock(take func(block []lanes.Block, rows int)) error {
	n, m := r.net, r.model
	inputs, outputs := len(n.inputs), len(n.outputs)
	if size := len(m.row) + inputs + 1; len(n.space.blocks) < size {
		n.space.blocks = make([]lanes.Block, size)
	}
	block, x, spare := n.space.blocks[:len(m.row)], n.space.blocks[len(m.row):][:inputs], &n.space.blocks[len(m.row)+inputs]
	y := block[len(block)-outputs:]
	for first, total := 0, n.memory.len()+1; first < total; first += lanes.Size {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		rows := min(lanes.Size, total-first)
		for i := range rows {
			s := r.sample(first + i)
			for c, v := range s.x {
				x[c][i] = v
			}
			for k, v := range s.y {
				y[k][i] = v
			}
		}
		m.system.FireBlock(block[:len(m.rules)], x, spare, rows)
		m.fillBlock(block, x, spare)
		if n.config.HalfLife > 0 {
			for i := range rows {
				spare[i] = r.scale(first + i)
			}
			for c := range block {
				lanes.Product(&block[c], &block[c], spare)
			}
		}
		take(block, rows)
	}
	return nil
}

// fillBlock completes a block that starts with the shares and ends with the targets.
func (m *model) fillBlock(block, x []lanes.Block, spare *lanes.Block) {
	rules := len(m.rules)
	rest := block[rules*m.terms:]
	for i, in := range m.units.inputs[:m.terms-1] {
		for j, r := range m.rules {
			v := &x[i]
			if m.prior != nil {
				lanes.Shift(spare, v, r.centre[i], in.gain)
				v = spare
			}
			lanes.Product(&block[(i+1)*rules+j], &block[j], v)
		}
		if m.prior != nil {
			lanes.Shift(&rest[i+1], &x[i], in.origin, in.gain)
		}
	}
	if m.prior != nil {
		for i := range rest[0] {
			rest[0][i] = 1
		}
		rest = rest[m.terms:]
	}
	for k, out := range m.units.outputs {
		lanes.Shift(&rest[k], &rest[k], out.origin, out.gain)
	}
}
