"""The library beside its peers. Each function returns our CPU seconds and theirs, on one thread."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any

import baselines
import numpy as np
from table import Failed, Skipped

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
ROWS, EPOCHS = 20_000, 100
SHORTEST = 0.2  # seconds, as in the driver


def shared(name: str) -> Path:
    if not (SHARED / name).exists():
        raise Skipped(f"../shared/{name} is absent")
    return SHARED / name


def call(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise Failed(f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr[-300:]!r}")
    return done


def build(folder: Path, *packages: str) -> None:
    command = ["go", "build", "-o", f"{folder}/", *packages]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)


def cpu_seconds[T](work: Callable[[], T]) -> tuple[float, T]:
    began, runs = time.process_time(), 0
    while True:
        result, runs = work(), runs + 1
        if (spent := time.process_time() - began) >= SHORTEST:
            return spent / runs, result


def children_seconds() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def agree(ours: list[float], theirs: baselines.Array, tolerance: float) -> None:
    if not (gap := np.abs(ours - theirs).max()) <= tolerance:
        raise Failed(f"the outputs differ by {gap:.3g}")


@dataclass
class Library:
    folder: Path  # holds the driver, and scratch files

    def ours(self, **job: Any) -> dict[str, Any]:
        return json.loads(call(self.folder / "driver", stdin=json.dumps(job)).stdout)

    def dfnn(self, samples: int) -> tuple[float, float]:
        script, table = shared("tools/dfnn_numpy.py"), self.folder / "samples.csv"
        ours = self.ours(Task="dfnn", Samples=samples)
        np.savetxt(table, np.hstack([ours["X"], ours["Y"]]), delimiter=",", header="inputs, target")
        theirs = call(sys.executable, script, table, "mackey-glass")
        steps, _, rules, _, rmse = theirs.stdout.splitlines()[-1].split(",")
        if not np.allclose(ours["Result"], [int(steps), int(rules), float(rmse)], rtol=1e-4, atol=0):
            raise Failed(
                f"samples, rules and RMSE are {ours['Result']}, but NumPy's {steps}, {rules}, {rmse}"
            )
        return ours["Seconds"], float(theirs.stderr.splitlines()[-1].split()[0])

    def anfis(self) -> tuple[float, float]:
        ours = self.ours(Task="anfis", Epochs=EPOCHS)
        x, y = np.array(ours["X"]), np.ravel(ours["Y"])
        seconds, their_rmse = cpu_seconds(lambda: baselines.anfis(x, y, EPOCHS))
        epochs, _, rmse = ours["Result"]
        if epochs != EPOCHS or not abs(rmse / their_rmse - 1) < 0.2:
            raise Failed(f"the RMSE is {rmse:.3g} after {epochs} epochs, but NumPy's {their_rmse:.3g}")
        return ours["Seconds"] / EPOCHS, seconds / EPOCHS

    def sugeno(self, fractional: bool) -> tuple[float, float]:
        path, random = self.folder / "sugeno.fis", np.random.default_rng(1)
        text = shared("data/bench/sugeno16.fis").read_text()
        if fractional:
            text = re.sub(
                r"('gbellmf',\[\S+) \S+", lambda bell: f"{bell[1]} {random.uniform(1.5, 2.5)}", text
            )
        path.write_text(text)
        model, x = baselines.read_sugeno(path), random.uniform(0, 1, (ROWS, 4))
        ours = self.ours(Task="fis", Path=str(path), Rows=x.tolist())
        seconds, outputs = cpu_seconds(lambda: model.predict(x))
        agree(ours["Result"], outputs, 1e-9)
        return ours["Seconds"] / ROWS, seconds / ROWS

    def mamdani(self) -> tuple[float, float]:
        path = shared("data/bench/mamdani49.fis")
        if not shutil.which("fuzzylite"):
            raise Skipped("install Debian's fuzzylite")
        x = np.random.default_rng(1).uniform(-3, 3, (ROWS, 2))
        ours = self.ours(Task="fis", Path=str(path), Rows=x.tolist())
        engine, inputs, outputs = (self.folder / name for name in ["engine.fll", "in.fld", "out.fld"])
        np.savetxt(inputs, x, fmt="%.9f")
        call("fuzzylite", "-i", path, "-of", "fll", "-o", engine)
        call("fuzzylite", "-i", engine, "-of", "fld", "-o", outputs, "-d", inputs, "-dheader", "false")
        # fuzzylite samples the centroid's 100 intervals at their middles, and we at their ends.
        agree(ours["Result"], np.loadtxt(outputs)[:, -1], 6 / 100)

        def cost(runs: int) -> float:
            began = children_seconds()
            call("fuzzylite", "benchmark", engine, inputs, str(runs))
            return children_seconds() - began

        # The difference leaves out its start and its reading of the files.
        return ours["Seconds"] / ROWS, (cost(5) - cost(1)) / 4 / ROWS
