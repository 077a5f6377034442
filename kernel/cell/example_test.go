package cell_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/session"
)

// discard is an Output that shows nothing.
type discard struct{}

func (discard) Stream(cell.StreamName, string) {}
func (discard) Display(cell.Display)           {}
func (discard) Result(cell.Display)            {}

// A driver tells the kinds of failure apart by name.
func ExampleError() {
	engine, err := session.New()
	if err != nil {
		panic(err)
	}
	var names []string
	for _, code := range []string{`1 + "one"`, `panic("no rules")`} {
		if failure, ok := errors.AsType[*cell.Error](engine.Execute(context.Background(), cell.Request{Code: code}, discard{})); ok {
			names = append(names, failure.Name)
		}
	}
	if err := engine.Close(); err != nil {
		panic(err)
	}
	fmt.Printf("%q\n", names)
	// Output: ["compile error" "panic"]
}
