package symbols_test

import (
	"fmt"

	"github.com/fnnlab/fnnlab/kernel/symbols"
)

func ExampleHelp() {
	fmt.Println(symbols.Help("github.com/fnnlab/fnnlab/fnnlib/data", "Frame.Len"))
	// Output:
	// func (f Frame) Len() int
	//
	// Len returns the number of rows.
}
