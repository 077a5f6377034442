//go:build unix

// Driver times fnnlib for the benchmark. It reads one job as JSON, and writes its answer.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/fnnlab/fnnlab/fnnlib/data"
	"github.com/fnnlab/fnnlab/fnnlib/dfnn"
	"github.com/fnnlab/fnnlab/fnnlib/fnn"
	"github.com/fnnlab/fnnlab/fnnlib/fuzzy"
)

// shortest is the least CPU time over which the work is repeated.
const shortest = 200 * time.Millisecond

type job struct {
	Task            string
	Samples, Epochs int
	Path            string
	Rows            [][]float64
}

type answer struct {
	Seconds float64 // of CPU, for doing the work once
	// X and Y are what was learned from, for the peer to learn from too.
	X, Y [][]float64
	// Result is what the peer must agree with.
	Result []float64
}

func main() {
	log.SetFlags(0)
	runtime.GOMAXPROCS(1)
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		log.Fatal(err)
	}
	a, err := j.run(context.Background())
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(a)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (j job) run(ctx context.Context) (answer, error) {
	switch j.Task {
	case "dfnn":
		const first, horizon = 136, 6 // as in data.MackeyGlassTextbook
		last := first + j.Samples - 1
		train := data.MackeyGlass(last+horizon).Embed([]int{0, 6, 12, 18}, horizon).Between(first, last)
		return learn(train, func() (data.History, error) {
			_, history, err := dfnn.Fit(ctx, train, dfnn.MackeyGlass())
			return history, err
		})
	case "anfis":
		train, _ := data.MackeyGlassJang()
		return learn(train, func() (data.History, error) {
			_, history, err := fnn.ANFIS(ctx, train, fnn.Config{Sets: 2, Epochs: j.Epochs})
			return history, err
		})
	case "fis":
		return infer(j.Path, j.Rows)
	}
	return answer{}, fmt.Errorf("there is no task %q", j.Task)
}

// learn's result is the number of steps, of rules, and the last training error.
func learn(train data.Set, fit func() (data.History, error)) (answer, error) {
	var history data.History
	seconds, err := cpuSeconds(func() (err error) {
		history, err = fit()
		return err
	})
	if err != nil {
		return answer{}, err
	}
	last := history[len(history)-1]
	return answer{seconds, train.X, train.Y, []float64{float64(last.Step()), float64(last.Rules), last.RMSE}}, nil
}

func infer(path string, rows [][]float64) (answer, error) {
	system, err := fuzzy.LoadFIS(path)
	if err != nil {
		return answer{}, err
	}
	inputs, _ := system.Names()
	set := data.Set{Inputs: inputs, X: rows}
	var outputs []float64
	seconds, err := cpuSeconds(func() (err error) {
		outputs, err = system.PredictFlat(set)
		return err
	})
	return answer{Seconds: seconds, Result: outputs}, err
}

// cpuSeconds returns the mean cost of work, its garbage collection included.
func cpuSeconds(work func() error) (float64, error) {
	runtime.GC()
	began := cpuTime()
	for runs := 1.0; ; runs++ {
		if err := work(); err != nil {
			return 0, err
		}
		if spent := cpuTime() - began; spent >= shortest {
			return spent.Seconds() / runs, nil
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
