"""Times fnnlab beside its peers, and prints each ratio with its target."""

import os

# Before NumPy loads. The library's rows are for one thread.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

import kernels
from library import ROOT, Library, build, call
from table import ROWS, Failed, Skipped, markdown

PAGE = ROOT / "docs/benchmarks.md"
KERNEL_ROWS = ["start", "cell", "completion", "first-plot", "later-plots", "lines", "memory", "loop"]
# Slow work averages out by itself, and gets fewer rounds.
MOST_ROUNDS = {"dfnn-5000": 1, "reproduce": 3}


@contextmanager
def blaming(*names: str) -> Iterator[None]:
    """Lets the other rows go on when these cannot."""
    try:
        yield
    except (Skipped, Failed) as trouble:
        for name in names:
            ROWS[name].trouble = trouble


def prepare(folder: Path) -> None:
    build(folder, "./cmd/fnnlab", "./bench/driver")
    # Neither kernel is to see the user's own registrations, history or start-up files.
    os.environ.pop("JUPYTER_PATH", None)
    for variable in ["JUPYTER_DATA_DIR", "IPYTHONDIR"]:
        os.environ[variable] = str(folder / variable)
    call(folder / "fnnlab", "install")


def reproduce(folder: Path) -> float:
    began = time.perf_counter()
    call(folder / "fnnlab", "reproduce", "--out", folder / "results")
    return time.perf_counter() - began


def time_kernels(number: int) -> None:
    """Round 0 only fills the caches that a user fills once, such as matplotlib's list of fonts."""
    pair = [kernels.GO, kernels.PYTHON]
    for cells in reversed(pair) if number % 2 else pair:
        for name, figure in kernels.session(cells):
            if number:
                (ROWS[name].ours if cells is kernels.GO else ROWS[name].theirs).append(figure)


def measure(folder: Path, names: list[str], rounds: int) -> None:
    library = Library(folder)
    paired: dict[str, Callable[[], tuple[float, float]]] = {
        "dfnn-500": partial(library.dfnn, 500),
        "dfnn-5000": partial(library.dfnn, 5000),
        "mamdani": library.mamdani,
        "sugeno": partial(library.sugeno, fractional=False),
        "sugeno-fractional": partial(library.sugeno, fractional=True),
        "anfis": library.anfis,
    }
    alone: dict[str, Callable[[], float]] = {
        "slider": kernels.slider,
        "reproduce": partial(reproduce, folder),
    }
    for number in range(rounds + 1):
        print(f"Round {number} of {rounds}; the load is {os.getloadavg()[0]:.1f}.", file=sys.stderr)
        due = [name for name in names if not ROWS[name].trouble and number <= MOST_ROUNDS.get(name, rounds)]
        if set(due) & set(KERNEL_ROWS):
            with blaming(*KERNEL_ROWS):
                time_kernels(number)
        for name in due if number else []:
            with blaming(name):
                if name in paired:
                    ours, theirs = paired[name]()
                    ROWS[name].ours.append(ours)
                    ROWS[name].theirs.append(theirs)
                elif name in alone:
                    ROWS[name].ours.append(alone[name]())


def conditions(rounds: int, load: float) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    go = call("go", "env", "GOVERSION").stdout.strip().removeprefix("go")
    peers = ", ".join(f"{name} {version(name)}" for name in ["ipykernel", "matplotlib", "NumPy"])
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}; "
        f"rounds: {rounds}; load at the end: {load:.1f}.\n"
        f"Go {go}, Python {platform.python_version()}, {peers}.\n"
    )


def write_page(report: str) -> None:
    before, _, after = PAGE.read_text().split("<!-- figures -->\n")
    draft = PAGE.with_suffix(".tmp")
    draft.write_text("<!-- figures -->\n".join([before, f"\n{report}\n", after]))
    draft.replace(PAGE)


def main() -> None:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these, of: {', '.join(ROWS)}")
    parser.add_argument("--rounds", type=int, default=5, help="how many times to time each (default 5)")
    parser.add_argument("--write", action="store_true", help="put the table in docs/benchmarks.md")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; there are {', '.join(ROWS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.write and options.rows:
        parser.error("--write needs every row")
    names = [name for name in ROWS if name in (options.rows or ROWS)]
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        measure(Path(folder), names, options.rounds)
    rows = [ROWS[name] for name in names]
    report = f"{markdown(rows)}\n{conditions(options.rounds, os.getloadavg()[0])}"
    print(report, end="")
    if any(isinstance(row.trouble, Failed) for row in rows):
        sys.exit("A row failed.")
    if options.write and any(row.trouble for row in rows):
        sys.exit("The page is as it was, because a row was skipped.")
    if options.write:
        write_page(report)


if __name__ == "__main__":
    main()
