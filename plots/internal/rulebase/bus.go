package rulebase

import "github.com/fnnlab/fnnlab/plots/internal/chalk"

// busRoom is the height that a bus adds below the layers.
const busRoom = 14

// bus takes every input to every linear consequent, round the layers between
// them. A line for each pair would hide those.
type bus struct{ from, to []*neuron }

// newBus returns nil if no consequent that is shown is linear.
func newBus(inputs, consequents *layer) *bus {
	var u bus
	for _, n := range inputs.shown {
		if n != nil {
			u.from = append(u.from, n)
		}
	}
	for _, n := range consequents.shown {
		if n != nil && n.linear {
			u.to = append(u.to, n)
		}
	}
	if len(u.to) == 0 {
		return nil
	}
	return &u
}

func (u *bus) draw(b chalk.Board, floor float64) {
	const rim, bend = neuronRadius * 0.707, 7
	var down, up []chalk.Point
	var taps [][]chalk.Point
	for _, n := range u.from {
		down = append(down, chalk.Pt(n.at.X+rim+bend, n.at.Y+rim+bend))
		taps = append(taps, []chalk.Point{chalk.Pt(n.at.X+rim, n.at.Y+rim), down[len(down)-1]})
	}
	for _, n := range u.to {
		tip := chalk.Pt(n.at.X-n.halfWidth, n.at.Y+neuronRadius-3)
		up = append(up, chalk.Pt(tip.X-bend-2, tip.Y))
		taps = append(taps, []chalk.Point{up[len(up)-1], chalk.Pt(tip.X-3, tip.Y)})
		b.Fill(chalk.Blue, []chalk.Point{tip, chalk.Pt(tip.X-4, tip.Y-1.7), chalk.Pt(tip.X-4, tip.Y+1.7)})
	}
	b.Lines(chalk.Blue, 0.7, taps...)
	b.Line(chalk.Blue, 1.1, down[0], chalk.Pt(down[0].X, floor), chalk.Pt(up[0].X, floor), up[0])
	b.Text(chalk.Lettering{Size: small.Size, Color: chalk.Blue}, chalk.Pt((down[0].X+up[0].X)/2, floor-6), "inputs to the consequents")
}
