"""What a notebook's user waits for, timed from the client."""

import itertools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from client import Client, started
from table import Failed

LINES, STEPS = 100_000, 10_000_000
# Each run of a cell gets a new N, so that no cache can answer it.
fresh = itertools.count(1000)


@dataclass
class Cells:
    kernel: str
    successor: str
    unfinished: str
    plot: str
    lines: str
    loop: str


GO = Cells(
    kernel="fnnlab",
    successor="fmt.Println(N + 1)",
    unfinished="math.Sq",
    plot="""x, y := make([]float64, 1000), make([]float64, 1000)
for i := range x {
    x[i] = float64(i) / 100
    y[i] = math.Sin(x[i] + N)
}
plots.Line(x, y)""",
    lines=f"for i := range {LINES} {{ fmt.Println(i) }}",
    loop=f"""func total(steps int) float64 {{
    sum := 0.0
    for i := range steps {{ sum += float64(i) * 0.5 }}
    return sum
}}
fmt.Println(total({STEPS}))""",
)
PYTHON = Cells(
    kernel="python3",
    successor="print(N + 1)",
    unfinished="math.sq",
    plot="""import matplotlib.pyplot as plt, numpy as np
x = np.arange(1000) / 100
plt.plot(x, np.sin(x + N));""",
    lines=f"for i in range({LINES}): print(i)",
    loop=f"""def total(steps):
    sum = 0.0
    for i in range(steps): sum += i * 0.5
    return sum
print(total({STEPS}))""",
)
SLIDER = """train, test := data.MackeyGlassTextbook()
overlap := nb.Slider("overlap", 1, 1.5, 1.2)
nb.Interact(func() any {
    config := dfnn.MackeyGlass()
    config.Overlap = overlap.Value()
    net, _, err := dfnn.Fit(nb.Context(), train, config)
    if err != nil { return err }
    return plots.Fit(net, test)
}, overlap)"""


def expect(holds: bool, client: Client, what: str) -> None:
    if not holds:
        raise Failed(f"{client.manager.kernel_name} did not give {what}")


def successor(client: Client, cells: Cells) -> float:
    number = next(fresh)
    exchange = client.run(cells.successor.replace("N", str(number)))
    expect(exchange.printed() == f"{number + 1}\n", client, "the sum")
    return exchange.seconds


def completion(client: Client, cells: Cells) -> float:
    exchange = client.ask("complete_request", code=cells.unfinished, cursor_pos=len(cells.unfinished))
    matches = exchange.contents("complete_reply")[0]["matches"]
    expect(any("sqrt" in match.lower() for match in matches), client, "the completion")
    return exchange.seconds_to_reply  # the list appears then


def plot(client: Client, cells: Cells) -> float:
    exchange = client.run(cells.plot.replace("N", str(next(fresh))))
    shown = exchange.contents("display_data", "execute_result")
    expect(any(kind.startswith("image/") for value in shown for kind in value["data"]), client, "a figure")
    return exchange.seconds


def session(cells: Cells) -> Iterator[tuple[str, float]]:
    """Yields a figure for each of the kernel's rows, from a new kernel."""
    with started(cells.kernel) as client:
        successor(client, cells)
        yield "start", time.perf_counter() - client.launched
        time.sleep(1)  # for the work that a kernel does after it has started
        yield "memory", client.resident_bytes()
        yield "cell", median(successor(client, cells) for _ in range(21))
        if cells is PYTHON:
            client.run("import math")
        yield "completion", median(completion(client, cells) for _ in range(11))
        yield "first-plot", plot(client, cells)
        yield "later-plots", median(plot(client, cells) for _ in range(5))
        exchange = client.run(cells.lines)
        expect(exchange.printed().split() == list(map(str, range(LINES))), client, "every line")
        yield "lines", exchange.seconds
        exchange = client.run(cells.loop)
        expect(math.isclose(float(exchange.printed()), STEPS * (STEPS - 1) / 4), client, "the total")
        yield "loop", exchange.seconds


def slider() -> float:
    with started(GO.kernel) as client:
        opened = client.run(SLIDER).contents("comm_open")
        models = {content["data"]["state"]["_model_name"]: content["comm_id"] for content in opened}
        seconds, figures = [], set()
        for step in range(9):
            move = {"method": "update", "state": {"value": 1.025 + step / 20}}
            exchange = client.ask("comm_msg", comm_id=models["FloatSliderModel"], data=move)
            seconds.append(exchange.seconds)
            for update in exchange.contents("comm_msg"):
                if update["comm_id"] == models["HTMLModel"] and "<img" in update["data"]["state"]["value"]:
                    figures.add(update["data"]["state"]["value"])
        expect(len(figures) == len(seconds), client, "a new figure for each move")
    return median(seconds)
