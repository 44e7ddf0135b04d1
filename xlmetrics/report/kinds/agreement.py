"""Methods of measurement: how far each is from the reference, and what sort of bias it has."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlmetrics.core.keys import Key, codes_in_use, group_by
from xlmetrics.core.measure import Unit
from xlmetrics.core.results import ResultColumn, ResultTable, stacked
from xlmetrics.core.tables.agreement import FIGURES
from xlmetrics.report.agreement import Agreement, Estimate
from xlmetrics.report.charts.agreement_charts import agreement_charts
from xlmetrics.report.exhibits import by_series, comparisons
from xlmetrics.report.exhibits.exhibit import MODELS_IN_SUMMARY, Exhibit, repeated
from xlmetrics.report.json_data import Record, records_of
from xlmetrics.report.kinds import general
from xlmetrics.report.naming import (
    actual_name,
    difference_name,
    key_names,
    model_name,
    spoken_names,
    with_unit,
)
from xlmetrics.report.sentences.by_series import median
from xlmetrics.report.sentences.misses import largest_misses
from xlmetrics.report.sentences.quoting import in_units, p_text
from xlmetrics.text.wording import amount, counted, listed, shortened

_MOST_PLOTTED = 3
#: Groups are judged apart if they explain this share of the reference's variance, and each has
#: more pairs than a subject has replicates.
_BETWEEN_GROUPS, _FEWEST_IN_GROUP = 0.5, 10
_MOST_GROUPS = 6
_TITLES = {"Estimate": "Estimate", "Lower": "95% from", "Upper": "95% to"}


class Chapter(general.Chapter):
    title = "Method comparison"
    references = "Bland and Altman (1986), Lancet 327, 307", "Linnet (1993), Clin. Chem. 39, 424"

    def of_focus(self) -> general.Said:
        study, found = self.study, self._agreements[self.study.focus]
        apart = self._in_each_group()
        pooled = f" This pools every {key_names(self._groups)}." if apart else ""
        concordance = self._concordance()
        return {
            "Limits of agreement": self._limits(found) + pooled,
            "Repeats": self._repeats() if found.table else None,
            "Constant or proportional?": (apart or self._sort_of_bias(found))
            if found.table
            else None,
            "Concordance": concordance and concordance + pooled,
            "The other methods": None if apart else self._other_methods(),
            "By series": median(study),
            "Largest misses": largest_misses(study),
        }

    def tables(self) -> general.Exhibits:
        models = comparisons.best_models(self.study)
        return [self._of_focus(), self._of_methods(), *models, by_series.medians(self.study)]

    def charts(self) -> general.Charts:
        for method in self.study.focus_first[:_MOST_PLOTTED]:
            if self._agreements[method].measured.size:
                yield agreement_charts(self.study, method, self._agreements[method])

    def charts_heading(self) -> str:
        return "Charts"

    def printed(self) -> general.Exhibits:
        return [self._of_focus(), self._of_methods(), *super().printed()]

    def own_sheets(self, most: int) -> dict[str, Exhibit | None]:
        """Each method's figures, with their intervals."""
        if not self._compared:
            return {}
        figures = stacked(list(self._compared.values()))
        names = [self.study.names[method] for method in self._compared]
        labels = [("Method", repeated(names, len(FIGURES))), ("Figure", FIGURES * len(names))]
        table = ResultTable((figures["N"], *_with_intervals(figures)))
        return {"Methods compared": Exhibit("", labels, table)}

    def own_methods(self) -> list[str]:
        return [
            "Differences are measured - reference. The 95% limits of agreement are their mean "
            "\N{PLUS-MINUS SIGN} 1.96 standard deviations (Bland and Altman, 1986). Proportional "
            "bias was tested by regressing the differences on the means. The Deming line assumes "
            "equal errors in both methods, and its intervals are by the jackknife (Linnet, 1993). "
            "These figures take the pairs to be independent, and use no weights."
        ]

    def json(self) -> Record:
        records = [
            {
                "agreement": records_of(each.table) if each.table else [],
                "proportional_bias": each.trend._asdict() if each.table and each.trend else None,
            }
            for each in self._agreements
        ]
        every = [{"model": name} | own for name, own in zip(self.study.names, records, strict=True)]
        return super().json() | records[self.study.focus] | {"agreement_by_model": every}

    @cached_property
    def _agreements(self) -> list[Agreement]:
        """Of each method, on all the rows that it has."""
        data = self.study.data
        pairs = zip(data.models, map(data.scored, data.models), strict=True)
        return [Agreement(data.actual.values[rows], model.values[rows]) for model, rows in pairs]

    @property
    def _groups(self) -> list[Key]:
        subjects = self.study.found.subjects
        return [
            key for key in self.study.group_keys if not (subjects and key.name == subjects.name)
        ]

    # Tables.

    @cached_property
    def _compared(self) -> dict[int, ResultTable]:
        """AGREEMENT's table by method, the focus first, if there are several."""
        methods = self.study.focus_first if self.study.names[1:] else []
        return {method: table for method in methods if (table := self._agreements[method].table)}

    def _of_focus(self) -> Exhibit | None:
        if (table := self._agreements[self.study.focus].table) is None:
            return None
        what = with_unit(self.study, self._difference())
        caption = f"{what}, on {counted(int(table['N'].values[0]), 'pair')}, with 95% intervals"
        return Exhibit(caption, [("Figure", FIGURES)], ResultTable(_with_intervals(table)))

    def _of_methods(self) -> Exhibit | None:
        """A row for each of the best."""
        if not (methods := list(self._compared)[:MODELS_IN_SUMMARY]):
            return None
        figures, count = stacked([self._compared[m] for m in methods]), len(self._compared)
        estimates = figures["Estimate"].values.reshape(len(methods), -1).T
        columns = [ResultColumn("N", figures["N"].values[:: len(FIGURES)])]
        columns += (ResultColumn(*each, Unit.NONE) for each in zip(FIGURES, estimates, strict=True))
        return Exhibit(
            f"Each method against {actual_name(self.study)}, on all its pairs",
            [("Method", [self.study.names[method] for method in methods])],
            ResultTable(tuple(columns)),
            f"{len(methods)} of the {count:,} methods." * (count > len(methods)),
        )

    # Sentences.

    def _difference(self) -> str:
        return difference_name(self.study, model_name(self.study), actual_name(self.study))

    def _limits(self, found: Agreement) -> str:
        if found.table is None:
            return "There are too few pairs for limits of agreement."
        mean, low, high = found["Mean difference"], found["Lower limit"], found["Upper limit"]
        return (
            f"The difference, {self._difference()}, is {in_units(self.study, mean.value, 3)} on "
            f"average ({_interval(mean)}). The 95% limits of agreement are {amount(low.value, 3)} "
            f"and {in_units(self.study, high.value, 3)}, and {found.within_limits:,} of the "
            f"{len(found.measured):,} differences lie within them."
        )

    def _repeats(self) -> str | None:
        if (key := self.study.found.subjects) is None:
            return None
        codes = key.codes[self.study.series.rows[self.study.scored]]
        codes = codes[codes != key.blank]
        if (count := len(codes_in_use(codes))) == len(codes):
            return None
        return (
            f"{len(codes):,} pairs have only {count:,} different values of {shortened(key.name)}. "
            "Each pair is taken to be independent, so the intervals may be too narrow and the "
            "p-value too small. Score one pair of each, or cite a method for repeated measurements."
        )

    def _sort_of_bias(self, found: Agreement) -> str:
        if (trend := found.trend) is None:
            return "Not known: one of the methods, or their mean, has the same value throughout."
        test, slope = p_text(trend.p_value), found["Deming slope"]
        why = f"the difference shows no clear trend with the size of the values ({test})"
        if found.bias == "Proportional":
            why = (
                f"the difference {'rises' if trend.correlation > 0 else 'falls'} as the values "
                f"grow ({test}), so one pair of limits does not suit the whole range"
            )
        elif found.bias == "Constant":
            side = "higher" if found["Mean difference"].value > 0 else "lower"
            why = f"{model_name(self.study)} reads {side}, and {why}"
        else:
            why = f"the mean difference could be zero, and {why}"
        interval = f" ({_interval(slope)})" * (not np.isnan(slope.lower))
        line = f" The Deming slope is {amount(slope.value)}{interval}."
        return f"{found.bias}: {why}.{line * (not np.isnan(slope.value))}"

    def _in_each_group(self) -> str | None:
        """Where the groups hardly overlap, as two analytes do, a pooled trend is theirs."""
        study, rows = self.study, np.flatnonzero(self.study.scored)
        groups, firsts = group_by([key.take(rows) for key in self._groups], len(rows))
        reference, measured = (values[rows] for values in study.focused.pair())
        counts = np.bincount(groups)
        means = np.bincount(groups, reference) / counts
        is_apart = np.var(means[groups]) > _BETWEEN_GROUPS * np.var(reference)
        if len(firsts) < 2 or counts.min() < _FEWEST_IN_GROUP or not is_apart:
            return None
        said = []
        for at, name in enumerate(spoken_names(self._groups, rows[firsts[:_MOST_GROUPS]])):
            own = Agreement(reference[groups == at], measured[groups == at])
            low, high = (amount(own[f"{side} limit"].value, 3) for side in ("Lower", "Upper"))
            said.append(f"{name}: {own.bias.lower()}, with limits of {low} and {high}.")
        more = [f"{len(firsts) - len(said):,} more are not shown."] * (len(firsts) > len(said))
        return " ".join(
            ["The groups' values differ greatly, so each is judged by itself.", *said, *more]
        )

    def _concordance(self) -> str | None:
        study, shown = self.study, [measure.name for measure in self.study.measures]
        if "CCC" not in shown or np.isnan(ccc := study.figure("CCC")):
            return None
        whose = f"For {model_name(study)}, " * bool(study.names[1:])
        return f"{whose}Lin's concordance correlation is {ccc:z.4f}, where 1 is perfect."

    def _other_methods(self) -> str | None:
        biases: dict[str, list[str]] = {}
        for model in self.study.focus_first[1:]:
            name = model_name(self.study, model)
            biases.setdefault(self._agreements[model].bias, []).append(name)
        said = [f"{bias} for {listed(names, most=4)}." for bias, names in biases.items()]
        return " ".join(["Is their bias constant or proportional?", *said]) if said else None


def _with_intervals(table: ResultTable) -> tuple[ResultColumn, ...]:
    return tuple(replace(table[name], name=title) for name, title in _TITLES.items())


def _interval(estimate: Estimate) -> str:
    """With enough digits to tell its ends apart."""
    ends = [
        (amount(estimate.lower, digits), amount(estimate.upper, digits)) for digits in range(3, 8)
    ]
    low, high = next((each for each in ends if each[0] != each[1]), ends[0])
    return f"95% interval {low} to {high}"
