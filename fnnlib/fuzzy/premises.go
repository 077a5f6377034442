package fuzzy

import (
	"cmp"
	"math"
	"slices"

	"github.com/fnnlab/fnnlab/fnnlib/internal/lanes"
)

// faint is the strength below which underflow may have cost a rule its digits.
const faint = 0x1p-900

// literal is a condition that some rule uses.
type literal struct {
	input  int
	form   *form
	params []float64
	not    bool
}

func (t term) literal() literal { return literal{t.variable, forms[t.set.Shape], t.set.Params, t.not} }

func (l *literal) degree(x float64) float64 {
	degree := l.form.degree(l.params, x)
	if l.not {
		return 1 - degree
	}
	return degree
}

func (l *literal) logDegree(x float64) float64 {
	if l.not || l.form.logDegree == nil {
		return math.Log(l.degree(x))
	}
	// A Gaussian's exponent may overflow, yet the rule still fires.
	return max(l.form.logDegree(l.params, x), -math.MaxFloat64/MaxSize)
}

// node is one condition in the tree of AND rules, which is stored in preorder.
// Rules that begin alike share nodes, so a degree of 0 rules them all out at once.
type node struct {
	literal int32
	depth   int32 // the number of conditions before this one
	skip    int32 // the first node that is not below this one
	rule    int32 // the rule that ends here, or -1
}

// premises are the if-parts of the rules.
type premises struct {
	literals []literal
	tree     []node
	ofRule   [][]int32 // each rule's literals, by input
	loose    []int32   // the rules outside the tree: with OR, or with no condition
	weights  []float64
	and, or  Operator
	isOr     []bool
	endless  bool // whether some degree can underflow
	inLanes  bool // the literals are all plain Gaussians, and enough to take in blocks
}

func newPremises(d Definition, rules []resolvedRule) premises {
	p := premises{and: d.And, or: d.Or, ofRule: make([][]int32, len(rules))}
	places := make(map[term]int32)
	var joined []int32
	for j, rule := range rules {
		for _, t := range rule.conditions {
			place, ok := places[t]
			if !ok {
				place = int32(len(p.literals))
				places[t] = place
				p.literals = append(p.literals, t.literal())
				p.endless = p.endless || p.literals[place].form.logDegree != nil
			}
			p.ofRule[j] = append(p.ofRule[j], place)
		}
		slices.SortFunc(p.ofRule[j], func(a, b int32) int { return cmp.Compare(p.literals[a].input, p.literals[b].input) })
		p.weights, p.isOr = append(p.weights, rule.weight), append(p.isOr, rule.or)
		switch {
		case rule.weight == 0:
		case rule.or || len(rule.conditions) == 0:
			p.loose = append(p.loose, int32(j))
		default:
			joined = append(joined, int32(j))
		}
	}
	p.growTree(joined)
	p.inLanes = len(p.literals) >= lanes.ExpStep &&
		!slices.ContainsFunc(p.literals, func(l literal) bool { return l.not || l.form != forms[ShapeGaussian] })
	return p
}

func (p *premises) growTree(rules []int32) {
	slices.SortStableFunc(rules, func(a, b int32) int { return slices.Compare(p.ofRule[a], p.ofRule[b]) })
	var path []int // the nodes from the root to the last one
	closeTo := func(depth int) {
		for _, at := range path[depth:] {
			p.tree[at].skip = int32(len(p.tree))
		}
		path = path[:depth]
	}
	for _, rule := range rules {
		literals := p.ofRule[rule]
		shared := 0 // never the last condition: each rule ends in a node of its own
		for shared < min(len(path), len(literals)-1) && p.tree[path[shared]].literal == literals[shared] {
			shared++
		}
		closeTo(shared)
		for _, l := range literals[shared:] {
			p.tree = append(p.tree, node{literal: l, depth: int32(len(path)), rule: -1})
			path = append(path, len(p.tree)-1)
		}
		p.tree[len(p.tree)-1].rule = rule
	}
	closeTo(0)
}

// fired is a rule whose strength is above 0.
type fired struct {
	rule     int32
	strength float64
}

// fuzzify sets each literal's degree. The length of degrees is a multiple of [lanes.ExpStep].
func (p *premises) fuzzify(degrees, x []float64) {
	if !p.inLanes {
		for i := range p.literals {
			l := &p.literals[i]
			degrees[i] = l.degree(x[l.input])
		}
		return
	}
	for i := range p.literals {
		l := &p.literals[i]
		z := (x[l.input] - l.params[0]) / l.params[1]
		degrees[i] = -z * z
	}
	clear(degrees[len(p.literals):])
	lanes.Exps(degrees)
}

// fire sets w.degrees and w.fired.
func (p *premises) fire(w *workspace, x []float64) {
	degrees, partial, list := w.degrees[:len(p.literals)], w.partial, w.fired[:0]
	p.fuzzify(w.degrees, x)
	tree, product := p.tree, p.and == Product
	for at := 0; at < len(tree); {
		n := &tree[at]
		strength := degrees[n.literal]
		if strength == 0 {
			at = int(n.skip)
			continue
		}
		if product {
			strength *= partial[n.depth]
		} else {
			strength = min(strength, partial[n.depth])
		}
		partial[n.depth+1] = strength
		if n.rule >= 0 {
			if strength *= p.weights[n.rule]; strength > 0 {
				list = append(list, fired{n.rule, strength})
			}
		}
		at++
	}
	for _, rule := range p.loose {
		strength := 1.0
		if p.isOr[rule] {
			strength = 0
			for _, l := range p.ofRule[rule] {
				strength = p.or.Apply(strength, degrees[l])
			}
		}
		if strength *= p.weights[rule]; strength > 0 {
			list = append(list, fired{rule, strength})
		}
	}
	w.fired = list
}

// fireFaintly is fire for the rules that conclude an output, where all of them
// have underflowed. It works in logarithms, and returns strengths in the true
// proportions of which the greatest is faint.
func (p *premises) fireFaintly(w *workspace, x []float64, c *conclusions) []fired {
	list, strongest := w.faint[:0], math.Inf(-1)
	for rule, literals := range p.ofRule {
		if c.ofRule[rule] < 0 {
			continue
		}
		log := 0.0
		for i, at := range literals {
			l := &p.literals[at]
			switch next := l.logDegree(x[l.input]); {
			case i == 0:
				log = next
			case !p.isOr[rule] && p.and == Product:
				log += next
			case !p.isOr[rule]:
				log = min(log, next)
			case p.or == Max || math.IsInf(next, -1):
				log = max(log, next)
			default: // a + b - a·b is a + b down here
				log = max(log, next) + math.Log1p(math.Exp(-math.Abs(log-next)))
			}
		}
		if log += math.Log(p.weights[rule]); !math.IsInf(log, -1) {
			list, strongest = append(list, fired{int32(rule), log}), max(strongest, log)
		}
	}
	for i := range list {
		list[i].strength = faint * math.Exp(list[i].strength-strongest)
	}
	w.faint = list
	return slices.DeleteFunc(list, func(f fired) bool { return f.strength == 0 })
}
