package main

import (
	"context"
	"errors"
	"flag"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strings"

	"github.com/fnnlab/fnnlab/internal/kernelspec"
	"github.com/fnnlab/fnnlab/internal/resident"
	"github.com/fnnlab/fnnlab/kernel/jupyter"
	"github.com/fnnlab/fnnlab/kernel/session"
)

var kernelCommand = &command{
	name: "kernel", usage: "CONNECTION_FILE", required: []string{"CONNECTION_FILE"},
	optional:      math.MaxInt, // `jupyter run` appends its own arguments
	ownsInterrupt: true,
	summary:       "Serve one notebook; this is what Jupyter starts",
	define:        func(*flag.FlagSet) action { return serveKernel },
}

func serveKernel(ctx context.Context, call invocation) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	connection, err := jupyter.ReadConnection(call.args[0])
	if err != nil {
		return err
	}
	goVersion := strings.TrimPrefix(runtime.Version(), "go")
	kernel, err := jupyter.Listen(jupyter.Config{
		Connection: connection, Name: kernelspec.Name, Version: version(), Log: call.stderr,
		Banner:   "fnnlab " + version() + ": Go " + goVersion + " with a fuzzy neural network library",
		Language: jupyter.Language{Name: "go", Version: goVersion, MIMEType: "text/x-go", FileExtension: ".go"},
	})
	if err != nil {
		return err
	}
	go func() {
		for range interrupts {
			kernel.Interrupt()
		}
	}()
	// The session lasts as long as the process. Closing it could wait for a cell that ignores its interrupt.
	engine, err := session.New()
	if err == nil {
		ctx, cancel := jupyter.WithParent(ctx)
		defer cancel()
		resident.WarmHeap()
		resident.Release()
		kernel.Serve(ctx, engine)
	}
	return errors.Join(err, kernel.Close())
}
