"""A curve that stays in the lab's chart, so that later runs can be compared with it."""

from typing import NamedTuple

from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Settings
from initquiz.language import tr


class Pin(NamedTuple):
    """Of a chart's series, it keeps the learner's if there is one, and else the subject."""

    chart: Chart
    given: Settings
    seed: int

    def fits(self, chart: Chart) -> bool:
        return (chart.kind, chart.names) == (self.chart.kind, self.chart.names)

    def added_to(self, chart: Chart) -> Chart:
        if not (chart.series and self.fits(chart)):
            return chart
        yours = (each for each in self.chart.series if each.role == "yours")
        kept = next(yours, self.chart.series[self.chart.subject])
        has_rivals = kept.label and kept.role == "sample" and len(self.chart.series) > 1
        label = tr("pinned: {name}", name=kept.label) if has_rivals else tr("pinned")
        pinned = kept._replace(label=label, role="pinned", theory=())
        first, *others = chart.series
        if not others:  # Several curves with no names are one family, and stay out of the legend.
            first = first._replace(label=first.label or tr("now"))
        return chart._replace(series=(first, *others, pinned))

    def legend(self, experiment: Experiment, given: Settings, seed: int, chart: Chart) -> str:
        """What to say of it under `chart`, which those settings gave."""
        if not self.fits(chart):
            return tr("The pinned chart has other axes, and is not drawn.")
        if other := self.differences(experiment, given, seed):
            return tr("Pinned with {settings}", settings=other)
        return tr("Pinned") if chart != self.chart else tr("Pinned. Change something to compare.")

    def differences(self, experiment: Experiment, given: Settings, seed: int) -> str:
        """Its settings that are not those of now, in words."""
        idle = experiment.overridden(self.given)
        idle_now = experiment.overridden(given)
        other = [
            f"{tr(each.label)} {each.describe(value)}"
            for each in experiment.controls(self.given)
            if each.name not in idle
            if (value := self.given.get(each.name, each.default)) is not None
            if value != given.get(each.name, each.default) or each.name in idle_now
        ]
        if seed != self.seed and experiment.is_random:
            other.append(tr("another sample"))
        return ", ".join(other)
