"""The rows of the benchmark, their targets, and how they are printed."""

from dataclasses import dataclass, field
from statistics import median


class Skipped(Exception):
    """A peer or its input is not on this machine."""


class Failed(Exception):
    """A contestant stopped, or gave a wrong answer."""


@dataclass
class Row:
    work: str
    peer: str = ""
    # The least ratio of the peer's figure to ours or, with no peer, our most seconds.
    target: float | None = None
    memory: bool = False
    ours: list[float] = field(default_factory=list)
    theirs: list[float] = field(default_factory=list)
    trouble: Skipped | Failed | None = None

    def amount(self, value: float) -> str:
        if self.memory:
            return f"{value / 2**20:.0f} MiB"
        scale, unit = next(
            (s, u) for s, u in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")] if value >= s
        )
        return f"{three_digits(value / scale)} {unit}"

    def cells(self) -> list[str]:
        target = ""
        if self.target:
            target = f"{self.target:g}x" if self.peer else f"under {self.amount(self.target)}"
        if self.trouble:
            verdict = f"{type(self.trouble).__name__.lower()}: {self.trouble}"
            return [self.work, "", self.peer, "", "", target, verdict]
        ours = median(self.ours)
        if self.peer:
            ratio = median(self.theirs) / ours
            beside = [self.peer, self.amount(median(self.theirs)), f"{three_digits(ratio)}x"]
            met = self.target and ratio >= self.target
        else:
            beside, met = ["", "", ""], self.target and ours < self.target
        return [self.work, self.amount(ours), *beside, target, "yes" if met else "**no**" if target else ""]


def three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def aligned(lines: list[list[str]]) -> str:
    """A Markdown table under the first line. A long text in the last column, such as a cause, sticks out."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    widths[-1] = max(len(lines[0][-1]), len("**no**"))
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in ruled)


def markdown(rows: list[Row]) -> str:
    return aligned(
        [["Work", "fnnlab", "Beside", "Theirs", "Ratio", "Target", "Met"], *(row.cells() for row in rows)]
    )


ROWS = {
    "start": Row("Kernel start to first result", "ipykernel", 5),
    "cell": Row("Trivial cell", "ipykernel", 4),
    "completion": Row("Completion", "ipykernel", 10),
    "first-plot": Row("First 1,000-point plot", "ipykernel, matplotlib", 8),
    "later-plots": Row("Later 1,000-point plots", "ipykernel, matplotlib", 8),
    "lines": Row("100,000 printed lines", "ipykernel", 2),
    "memory": Row("Idle memory", "ipykernel", 1, memory=True),
    "loop": Row("Hand-written loop in a cell, 10⁷ steps", "ipykernel"),
    "dfnn-500": Row("D-FNN preset, 500 Mackey-Glass samples", "NumPy", 20),
    "dfnn-5000": Row("The same, 5,000 samples", "NumPy", 100),
    "mamdani": Row("`mamdani49.fis`, one row", "fuzzylite (C++)", 15),
    "sugeno": Row("`sugeno16.fis`, one row", "NumPy", 5),
    "sugeno-fractional": Row("The same, with fractional exponents", "NumPy", 5),
    "anfis": Row("One ANFIS epoch, Jang's task", "NumPy", 3),
    "slider": Row("Slider move to new figure, D-FNN refitted", target=0.05),
    "reproduce": Row("`fnnlab reproduce`, all papers", target=10),
}
