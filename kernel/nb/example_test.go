package nb_test

import (
	"fmt"

	"github.com/fnnlab/fnnlab/kernel/nb"
)

func ExampleCheck() {
	rmse := 0.02
	fmt.Println(nb.Check(rmse < 0.01, "the error is below 0.01"))
	// Output: this claim is false: the error is below 0.01
}

// In a notebook each move of the slider draws again. In a program it keeps its first value.
func ExampleInteract() {
	width := nb.Slider("width", 0, 2, 0.5)
	nb.Interact(func() any { return 2 * width.Value() }, width)
	// Output: 1
}
