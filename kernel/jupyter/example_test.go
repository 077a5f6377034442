package jupyter_test

import (
	"context"
	"fmt"

	"github.com/go-zeromq/zmq4"

	"github.com/fnnlab/fnnlab/kernel/jupyter"
)

// A kernel answers Jupyter's heartbeat as soon as it listens. Cells wait for Serve.
func ExampleListen() {
	// A kernel that Jupyter starts takes these from ReadConnection.
	connection := jupyter.Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: "hmac-sha256", Key: "secret"}
	kernel, err := jupyter.Listen(jupyter.Config{Connection: connection, Name: "example"})
	if err != nil {
		panic(err)
	}
	defer func() { _ = kernel.Close() }()

	client := zmq4.NewReq(context.Background())
	defer func() { _ = client.Close() }()
	if err := client.Dial(fmt.Sprintf("tcp://127.0.0.1:%d", kernel.Connection().HeartbeatPort)); err != nil {
		panic(err)
	}
	if err := client.Send(zmq4.NewMsgString("ping")); err != nil {
		panic(err)
	}
	echo, err := client.Recv()
	fmt.Println(string(echo.Bytes()), err)
	// Output: ping <nil>
}
