"""A study's tables. A figure that is not there yet is None."""

from collections.abc import Sequence
from typing import Any

from experiments.kinds.parameters import as_text
from experiments.kinds.study.case import Case
from experiments.kinds.study.display.paper import QUOTED, paper_figures, paper_note
from experiments.kinds.study.methods import AUTO
from experiments.tables import Table

MEASURED = (
    *("accuracy", "low", "high", "tuned_accuracy", "standard_error"),
    *("balanced_accuracy", "auc", "fits", "capped"),
)
KEY_COLUMNS = ("dataset", "noise", "method")


def key_of(case: Case, method: str) -> list[Any]:
    return [case.facts["name"], case.facts["noise"], method]


def setting_text(name: str, choice: dict[str, Any] | None) -> str | None:
    if choice is None:
        return None
    return f"{choice['method']}: {choice['text']}" if name == AUTO else choice["text"]


def results_table(cases: Sequence[Case]) -> Table:
    rows = []
    for case in cases:
        for name in case.method_names:
            outcome = case.outcome(name)
            shown = name in case.methods and case.methods[name].measure == case.facts["shown"]
            rows.append(
                [
                    *key_of(case, name),
                    *map(outcome.get, MEASURED),
                    setting_text(name, outcome.get("best")),
                    paper_figures(case).get(name),
                    case.state.get("negative_mass") if shown else None,
                    outcome.get("lpp", {}).get("rate"),
                ]
            )
    columns = [*KEY_COLUMNS, *MEASURED, "best_setting", "paper", "negative_mass", "lpp_rate"]
    return Table("Results", columns, rows, name="results")


def accuracy_table(case: Case) -> Table:
    paper, rows = paper_figures(case), []
    for name in [*case.method_names, *[QUOTED] * (QUOTED in paper)]:
        found = case.outcome(name)
        rows.append(
            {
                "method": f"{name} (quoted)" if name == QUOTED else name,
                "nested accuracy": found.get("accuracy"),
                "95% interval": f"{found['low']:.2f}–{found['high']:.2f}"
                if "low" in found
                else None,
                "best grid point": found.get("tuned_accuracy"),
                **({"paper": paper.get(name) and _paper_text(paper[name])} if paper else {}),
                "balanced": found.get("balanced_accuracy"),
                "AUC": found.get("auc"),
            }
        )
    note = (
        "Report the nested accuracy: the best grid point is chosen on the test folds, "
        f"so it is optimistic. {paper_note([case])}"
    )
    return Table(
        f"Accuracy on {case.title}", list(rows[0]), [[*row.values()] for row in rows], note
    )


def _paper_text(figure: float | str) -> str:
    return figure if isinstance(figure, str) else f"{figure:.3f}".removesuffix("0")


def fits_table(case: Case) -> Table:
    rows = [
        [
            name,
            setting_text(name, found.get("best")) or None,
            found.get("fits"),
            found.get("capped"),
        ]
        for name in case.method_names
        for found in [case.outcome(name)]
    ]
    note = (
        "γ and C are relative to the data's own scale. A fit that reaches its cap is used as it is."
    )
    return Table("Fits", ["method", "best grid point", "fits", "reached their cap"], rows, note)


def side_by_side(cases: Sequence[Case], name: str) -> dict[str, Table]:
    """Methods by cases, as in the paper's Table 1: nested, then at the best grid point."""
    sweep = cases[0].facts["noise"] is not None
    heads = [f"σ = {as_text(case.facts['noise'])}" if sweep else case.title for case in cases]
    methods = list(dict.fromkeys(name for case in cases for name in case.method_names))
    quoted = [QUOTED] * any(QUOTED in paper_figures(case) for case in cases)
    subject = "Characters" if sweep else "All datasets"

    def tuned(case: Case, method: str) -> Any:
        own, paper = case.outcome(method).get("tuned_accuracy"), paper_figures(case).get(method)
        if paper is None:
            return own
        return f"{'–' if own is None else format(own, '.3f')} ({_paper_text(paper)})"

    note = paper_note(list(cases))
    tables = [
        Table(
            f"{subject}: nested accuracy",
            ["method", *heads],
            [[one, *(case.outcome(one).get("accuracy") for case in cases)] for one in methods],
            name=f"{name}-nested",
        ),
        Table(
            f"{subject}: best grid point{' (and the paper’s)' * bool(note)}",
            ["method", *heads],
            [[one, *(tuned(case, one) for case in cases)] for one in methods + quoted],
            note,
            f"{name}-tuned",
        ),
    ]
    return {table.name: table for table in tables}


def confusion_table(case: Case, method: str) -> Table | None:
    outcome = case.outcome(method)
    if "balanced_accuracy" not in outcome:
        return None
    classes = case.state["classes"]
    rows = [[name, *counts] for name, counts in zip(classes, outcome["confusion"], strict=True)]
    note = "Rows are true classes and columns predicted ones, summed over all test folds."
    return Table(f"Confusion matrix of {method}", ["true \\ predicted", *classes], rows, note)


def folds_table(cases: Sequence[Case]) -> Table:
    rows = [
        [*key_of(case, name), number + 1, size, hits, setting_text(name, choice)]
        for case in cases
        for name in case.method_names
        if "choices" in (found := case.outcome(name))
        for number, (size, hits, choice) in enumerate(
            zip(case.state["fold_sizes"], found["nested_hits"], found["choices"], strict=True)
        )
    ]
    return Table("Folds", [*KEY_COLUMNS, "fold", "tested", "right", "chosen_setting"], rows)


def lpp_table(case: Case) -> Table | None:
    rates = {
        name: found["lpp"] for name in case.method_names if "lpp" in (found := case.outcome(name))
    }
    if not rates:
        return None
    rows = [
        [
            name,
            lpp["rate"],
            f"{lpp['satisfiable']} of {lpp['splits']}",
            lpp["undecided"],
            lpp["chance"],
        ]
        for name, lpp in rates.items()
    ]
    caveats: dict[str, list[str]] = {}
    for name, lpp in rates.items():
        caveats.setdefault(lpp["caveat"], []).append(name)
    first = next(iter(rates.values()))
    notes = [
        f"Each kernel at its best bandwidth, on random splits into {first['train_bags']} training "
        f"and {first['test_bags']} test bags. The splits overlap, so the paper's error bound "
        "does not follow.",
        *(f"{', '.join(names)}: {caveat}" for caveat, names in caveats.items() if caveat),
    ]
    columns = ["kernel", "rate", "satisfiable", "undecided", "rate with shuffled labels"]
    return Table(f"LPP satisfiability on {case.title}", columns, rows, " ".join(notes))
