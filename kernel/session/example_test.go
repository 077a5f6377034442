package session_test

import (
	"context"
	"fmt"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/session"
)

// results keeps the value of each cell.
type results []any

func (*results) Stream(cell.StreamName, string) {}
func (*results) Display(cell.Display)           {}
func (r *results) Result(d cell.Display)        { *r = append(*r, d.Value) }

func Example() {
	s, err := session.New()
	if err != nil {
		panic(err)
	}
	var values results
	for _, code := range []string{"side := 3.0", "math.Hypot(side, 4)"} {
		if err := s.Execute(context.Background(), cell.Request{Code: code}, &values); err != nil {
			panic(err)
		}
	}
	// Until it is closed, the session takes what the process prints.
	if err := s.Close(); err != nil {
		panic(err)
	}
	fmt.Println(values...)
	// Output: 5
}
