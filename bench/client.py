"""A Jupyter client with no threads or event loop, so that it adds little to what it times."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import zmq
from jupyter_client.manager import KernelManager
from table import Failed

PATIENCE = 60
Message = dict[str, Any]


@dataclass
class Exchange:
    """The messages and the time from a request until it was answered and the kernel idle."""

    seconds: float
    seconds_to_reply: float
    messages: list[Message]

    def contents(self, *kinds: str) -> list[Message]:
        return [message["content"] for message in self.messages if message["msg_type"] in kinds]

    def printed(self) -> str:
        return "".join(stream["text"] for stream in self.contents("stream") if stream["name"] == "stdout")


class Client:
    def __init__(self, manager: KernelManager, launched: float) -> None:
        self.manager, self.launched = manager, launched
        self.shell, self.iopub = manager.connect_shell(), manager.connect_iopub()
        self.poller = zmq.Poller()
        self.poller.register(self.shell, zmq.POLLIN)
        self.poller.register(self.iopub, zmq.POLLIN)

    def await_subscription(self) -> None:
        """Asks until the kernel is heard on IOPub, since what it publishes earlier can be lost."""
        while not self.iopub.poll(1):
            self.manager.session.send(self.shell, "kernel_info_request", {})
            if not self.shell.poll(1000 * PATIENCE) or time.perf_counter() > self.launched + PATIENCE:
                raise Failed(f"{self.manager.kernel_name} did not start")
            self.shell.recv_multipart()

    def ask(self, kind: str, **content: Any) -> Exchange:
        session, messages = self.manager.session, []
        request = session.msg(kind, content)
        began = time.perf_counter()
        session.send(self.shell, request)
        replied, idle = None if kind.endswith("_request") else began, False
        while replied is None or not idle:
            ready = self.poller.poll(1000 * PATIENCE)
            if not ready:
                raise Failed(f"{self.manager.kernel_name} did not answer a {kind}")
            for socket, _ in ready:
                message = session.deserialize(session.feed_identities(socket.recv_multipart())[1])
                messages.append(message)  # a widget's update has its cell for a parent
                if message["parent_header"].get("msg_id") == request["msg_id"]:
                    if socket is self.shell:
                        replied = time.perf_counter()
                    idle |= message["content"].get("execution_state") == "idle"
        return Exchange(time.perf_counter() - began, replied - began, messages)

    def run(self, code: str) -> Exchange:
        exchange = self.ask("execute_request", code=code, silent=False, store_history=True, allow_stdin=False)
        if errors := exchange.contents("error"):
            raise Failed(f"{self.manager.kernel_name}: {errors[0]['evalue']!r}")
        return exchange

    def resident_bytes(self) -> int:
        process = str(self.manager.provisioner.pid)  # type: ignore[union-attr]
        return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", process]))


@contextmanager
def started(kernel_name: str) -> Iterator[Client]:
    context = zmq.Context()
    # ZeroMQ's default of 100 ms between attempts would hide how fast a kernel starts.
    context.setsockopt(zmq.RECONNECT_IVL, 1)
    manager = KernelManager(kernel_name=kernel_name, context=context)
    assert manager.kernel_spec  # found before the clock starts
    launched = time.perf_counter()
    manager.start_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        client = Client(manager, launched)
        client.await_subscription()
        yield client
    finally:
        manager.shutdown_kernel(now=True)
        context.destroy(linger=0)
