"""Runs the textbook's trials, and puts them beside its answers in docs/physics.md and its pictures."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import force_trials
import heat_trials
import matplotlib.pyplot as plot
import water_trials
import weight_trials
import wind_trials
from trial import Trial

DOCS = Path(__file__).resolve().parent.parent / "docs"

# Each picture's name, and its trials.
PICTURES: dict[str, Sequence[Callable[[], Trial]]] = {
    "physics": water_trials.TRIALS,
    "physics-weight": weight_trials.TRIALS,
    "physics-forces": force_trials.TRIALS,
    "physics-wind": wind_trials.TRIALS,
    "physics-heat": heat_trials.TRIALS,
}


def draw(name: str, trials: list[Trial]) -> None:
    rows = (len(trials) + 1) // 2
    figure = plot.figure(figsize=(10, rows * 10 / 3), layout="constrained")
    for number, trial in enumerate(trials, 1):
        panel = figure.add_subplot(rows, 2, number)
        panel.plot(*trial.published, "ks" if trial.is_tabulated else "k-", label="expected")
        for label, curve in trial.measured.items():
            panel.plot(*curve, "o" if len(curve[0]) < 10 else "-", label=label)
        panel.set(title=trial.title, xlabel=trial.axes[0], ylabel=trial.axes[1])
        panel.legend(frameon=False)
    figure.savefig(DOCS / f"pictures/{name}.png", dpi=90)


def table(trials: list[Trial]) -> str:
    rows = [f"| {trial.title.split(' (')[0] * (not i)} | {what} | {measured:.3g} | {published:.3g} | "
            f"{measured / published - 1:+.0%} |"
            for trial in trials for i, (what, measured, published) in enumerate(trial.figures)]
    return "\n".join(["| Trial | Figure | Measured | Expected | Off by |", "|---|---|---|---|---|", *rows])


def main() -> None:
    trials = []
    for name, functions in PICTURES.items():
        results = [function() for function in functions]
        draw(name, results)
        trials += results
    page, text = DOCS / "physics.md", table(trials)
    page.write_text(re.sub(r"(<!-- table: trials -->\n).*?(<!-- end -->)", rf"\1\n{text}\n\n\2", page.read_text(),
                           flags=re.S))
    print(text)


if __name__ == "__main__":
    main()
