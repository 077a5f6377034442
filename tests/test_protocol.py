"""The real kernel, as jupyter_client and libzmq see it."""

import os
import signal
import subprocess
import sys

import pytest
import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session
from kernel_client import PATIENCE, connected, published, reply


def text_of(client, msg_id):
    return "".join(m["content"]["text"] for m in published(client, msg_id) if m["msg_type"] == "stream")


def printed(client, code):
    return text_of(client, client.execute(code))


def start_waiting(client, statement):
    msg_id = client.execute(f'fmt.Println("started")\n{statement}')
    next(m for m in published(client, msg_id) if m["msg_type"] == "stream")
    return msg_id


@pytest.mark.parametrize("manager", ["tcp", "ipc"], indirect=True)
def test_restart_after_a_kill(manager, client):
    assert printed(client, "x := 1; fmt.Print(x)") == "1"
    manager.restart_kernel(now=True)
    client.wait_for_ready(timeout=PATIENCE)
    assert "undefined: x" in reply(client, client.execute("x"))["evalue"]


@pytest.mark.parametrize("statement", ["for {}", "time.Sleep(time.Hour)", "<-make(chan int)"])
@pytest.mark.parametrize("by", ["message", "signal"])
def test_interrupt_keeps_the_state(manager, client, statement, by):
    interrupt = manager.interrupt_kernel if by == "message" else lambda: manager.signal_kernel(signal.SIGINT)
    assert printed(client, "kept := 42") == ""
    interrupt()  # idle
    client.wait_for_ready(timeout=PATIENCE)
    msg_id = start_waiting(client, statement)
    interrupt()
    assert reply(client, msg_id)["status"] == "error"
    assert printed(client, "fmt.Print(kept)") == "42"


def test_control_and_heartbeat_work_while_busy(manager, client):
    start_waiting(client, "for {}")
    client.control_channel.send(client.session.msg("kernel_info_request"))
    assert client.get_control_msg(timeout=PATIENCE)["content"]["protocol_version"] == "5.4"
    with manager.connect_hb() as heart:
        heart.send(b"ping")
        assert heart.poll(PATIENCE * 1000)
        assert heart.recv() == b"ping"
    process = manager.provisioner.process
    client.shutdown()
    assert client.get_control_msg(timeout=PATIENCE)["content"] == {"status": "ok", "restart": False}
    assert process.wait(PATIENCE) == 0


def test_a_failure_aborts_run_all(client):
    queued = [client.execute(code) for code in ["ran := 0", "no such thing", *["ran++"] * 50]]
    assert [reply(client, msg_id)["status"] for msg_id in queued] == ["ok", "error", *["aborted"] * 50]
    assert printed(client, "fmt.Print(ran)") == "0"


def test_a_wrong_signature_is_ignored(manager, client):
    assert printed(client, "ran := false") == ""
    shell = client.shell_channel.socket
    Session(key=b"wrong").send(shell, "execute_request", {"code": "ran = true"})
    shell.send_multipart([b"not", b"a message"])
    assert printed(client, "fmt.Print(ran)") == "false"


def test_completion_counts_code_points(client):
    before = 's := "😀模糊"; strings.'
    found = reply(client, client.complete(before + "ToUpperS(s)", len(before) + 8))
    assert (found["cursor_start"], found["cursor_end"]) == (len(before), len(before) + 8)
    [typed] = found["metadata"]["_jupyter_types_experimental"]
    assert (typed["text"], typed["type"]) == ("ToUpperSpecial", "function")


def test_a_flood_arrives_whole_in_few_messages(client):
    messages = published(client, client.execute("for i := range 100_000 { fmt.Println(i) }"))
    batches = [m["content"]["text"] for m in messages if m["msg_type"] == "stream"]
    assert "".join(batches).split() == [str(i) for i in range(100_000)]
    assert len(batches) < 1000


def test_a_second_client_shares_state_and_output(manager, client):
    with connected(manager, session=Session(key=manager.session.key)) as second:
        msg_id = second.execute('shared := "both"; fmt.Print(shared)')
        assert text_of(second, msg_id) == text_of(client, msg_id) == "both"
    assert printed(client, "fmt.Print(shared)") == "both"


def test_a_client_that_pings_is_served(manager):
    with zmq.Context() as context:
        context.setsockopt(zmq.HEARTBEAT_IVL, 5)
        context.setsockopt(zmq.HEARTBEAT_TIMEOUT, PATIENCE * 1000)
        with connected(manager, context=context) as client:
            assert printed(client, 'time.Sleep(50 * time.Millisecond); fmt.Print("awake")') == "awake"


def test_the_kernel_ends_with_its_parent(fnnlab, tmp_path):
    path, _ = write_connection_file(str(tmp_path / "kernel.json"), ip="127.0.0.1")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        environment = os.environ | {"JPY_PARENT_PID": str(parent.pid)}
        kernel = subprocess.Popen([fnnlab, "kernel", path], env=environment)
        with pytest.raises(subprocess.TimeoutExpired):
            kernel.wait(1)
        parent.kill()
    try:
        assert kernel.wait(PATIENCE) == 0
    finally:
        kernel.kill()
