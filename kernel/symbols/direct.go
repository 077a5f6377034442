package symbols

import (
	"github.com/goplus/ixgo"
	_ "github.com/goplus/ixgo/directcall/math/rand" // registers its adapters
	_ "github.com/goplus/ixgo/directcall/math/rand/v2"
	"gonum.org/v1/gonum/mat"
)

// Loops draw random numbers and index matrices, where a call by reflection would take longer than the work.
func init() {
	type call = ixgo.DirectCallContext
	dense, vector := ixgo.DirectCallArg[*mat.Dense], ixgo.DirectCallArg[*mat.VecDense]
	index, value := ixgo.DirectCallArg[int], ixgo.DirectCallArg[float64]
	ixgo.RegisterDirectCalls("gonum.org/v1/gonum/mat", map[string]ixgo.DirectCallAdapter{
		"(*Dense).At":        func(c call) { c.SetResult(dense(c, 0).At(index(c, 1), index(c, 2))) },
		"(*Dense).Set":       func(c call) { dense(c, 0).Set(index(c, 1), index(c, 2), value(c, 3)) },
		"(*VecDense).AtVec":  func(c call) { c.SetResult(vector(c, 0).AtVec(index(c, 1))) },
		"(*VecDense).SetVec": func(c call) { vector(c, 0).SetVec(index(c, 1), value(c, 2)) },
	})
}
