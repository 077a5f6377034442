"""Scores `fnnlab train` with no settings beside five scikit-learn models.

A line in tasks/ names an R package and its data set. For a table, the target and any columns
to leave out follow. A series has nothing more.
"""

import os

# Before NumPy loads. Times are CPU times, which idle threads would add to.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import io
import sys
import tempfile
import time
import warnings
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import geometric_mean, mean
from typing import NamedTuple

import numpy as np
from library import build, call
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from table import aligned

type Rows = NDArray[np.float64]  # the target is the last column

MOST_TRAINING_ROWS = 600  # scikit-learn's Gaussian process takes minutes on many more

# Each prints numbers. A table keeps its numeric columns, and codes those with up to three levels.
READ = "a <- commandArgs(TRUE); data(list = a[2], package = a[1]); d <- get(a[2]);"
SERIES = READ + "cat(frequency(d), na.omit(as.numeric(d)))"
TABLE = (
    READ + "d <- as.data.frame(d); x <- d[setdiff(names(d), a[-(1:2)])];"
    "x <- Filter(function(c) is.numeric(c) || length(unique(na.omit(c))) <= 3, x);"
    "write.table(na.omit(data.matrix(cbind(x, d[a[3]]))), row.names = FALSE, col.names = FALSE)"
)


class Result(NamedTuple):
    rules: int
    errors: dict[str, float]  # the peers' test RMSE
    ours: float
    our_seconds: float
    their_seconds: float

    def ratios(self, error: float) -> tuple[float, float]:
        """Over the best peer's error, and over the linear model's."""
        return error / min(self.errors.values()), error / self.errors["linear"]


def split(task: list[str]) -> tuple[Rows, Rows]:
    """Two thirds of the rows train: the first ones of a series, and any of a table."""
    is_series = len(task) == 2
    text = call(Path(sys.executable).with_name("Rscript"), "-e", SERIES if is_series else TABLE, *task).stdout
    rows = np.loadtxt(io.StringIO(text))
    if is_series:
        season, values = int(rows[0]), rows[1:]
        lags = [0, 1, season - 1, season] if season in (4, 12) else [0, 1, 2, 3]
        now = np.arange(max(lags), len(values) - 1)
        rows = values[now[:, None] - np.array([*lags, -1])][: MOST_TRAINING_ROWS * 3 // 2]
    else:
        rows = np.random.default_rng(0).permutation(rows)
    cut = min(len(rows) * 2 // 3, MOST_TRAINING_ROWS)
    rows = rows[:, np.ptp(rows[:cut], axis=0) > 0]
    return rows[:cut], rows[cut:]


def rmse(predicted: Rows, test: Rows) -> float:
    return float(np.sqrt(np.mean((predicted - test[:, -1]) ** 2)))


def peers(train: Rows, test: Rows) -> dict[str, float]:
    middle, unit = train.mean(axis=0), train.std(axis=0)
    known, unknown = (train - middle) / unit, (test - middle) / unit
    kernel = ConstantKernel() * RBF(np.ones(train.shape[1] - 1)) + WhiteKernel()
    models = {
        "linear": LinearRegression(),
        "forest": RandomForestRegressor(random_state=0),
        "boosting": HistGradientBoostingRegressor(random_state=0),
        "perceptron": MLPRegressor(random_state=0),
        "Gaussian process": GaussianProcessRegressor(kernel),
    }
    return {
        name: rmse(
            model.fit(known[:, :-1], known[:, -1]).predict(unknown[:, :-1]) * unit[-1] + middle[-1], test
        )
        for name, model in models.items()
    }


def compare(folder: Path, train: Rows, test: Rows) -> Result:
    fnnlab, model = folder / "fnnlab", folder / "model.json"
    np.savetxt(folder / "train.csv", train, delimiter=",")
    np.savetxt(folder / "test.csv", test, delimiter=",")
    before = sum(getrusage(RUSAGE_CHILDREN)[:2])
    call(fnnlab, "train", folder / "train.csv", "--holdout", "0", "--out", model)
    seconds = sum(getrusage(RUSAGE_CHILDREN)[:2]) - before
    ours = rmse(
        np.loadtxt(io.StringIO(call(fnnlab, "predict", model, folder / "test.csv").stdout), skiprows=1), test
    )
    began = time.process_time()
    theirs = peers(train, test)
    their_seconds = time.process_time() - began
    return Result(len(call(fnnlab, "rules", model).stdout.splitlines()), theirs, ours, seconds, their_seconds)


def summary(results: list[Result]) -> str:
    lines = [["Model", "Over the best: mean", "Worst", "Above 1.15", "Over linear: worst", "Above 1.03"]]
    for name in ["fnnlab", *results[0].errors]:
        best, linear = np.transpose([r.ratios(r.errors.get(name, r.ours)) for r in results])
        figures = [f"{geometric_mean(best):.3f}", f"{best.max():.2f}", (best > 1.15).sum()]
        lines.append([name, *map(str, [*figures, f"{linear.max():.2f}", (linear > 1.03).sum()])])
    ours, theirs = sum(r.our_seconds for r in results), sum(r.their_seconds for r in results)
    return (
        f"{aligned(lines)}\n{len(results)} tasks; {mean(r.rules for r in results):.1f} rules on average. "
        f"CPU time: {ours:.0f} s, and {theirs:.0f} s for the five."
    )


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # the peers keep their default settings
    parser = argparse.ArgumentParser("bench/accuracy", description=__doc__)
    parser.add_argument("tasks", nargs="?", choices=["unseen", "seen"], default="unseen")
    lines = (Path(__file__).parent / f"tasks/{parser.parse_args().tasks}.txt").read_text().splitlines()
    table, results = [["Task", "Rows", "Inputs", "Rules", "Best peer", "Over the best", "Over linear"]], []
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), "./cmd/fnnlab")
        for task in (line.split() for line in lines if not line.startswith("#")):
            name = " ".join(task[:3])
            print(name, file=sys.stderr)
            train, test = split(task)
            results.append(r := compare(Path(folder), train, test))
            sizes = map(str, [len(train), train.shape[1] - 1, r.rules])
            ratios = (f"{ratio:.3f}" for ratio in r.ratios(r.ours))
            table.append([name, *sizes, min(r.errors, key=r.errors.__getitem__), *ratios])
    print(aligned(table), summary(results), sep="\n")


if __name__ == "__main__":
    main()
