"""The settings that a learner may change, and the values that each one takes."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from initquiz.errors import UserError, did_you_mean, one_of
from initquiz.language import LANGUAGES, set_language, system_language, tr, translatable
from initquiz.schedule.events import setting
from initquiz.study.library import Library

Value = float | str


class Preference(NamedTuple):
    field: str  # Of Settings.
    label: str
    steps: Sequence[Value]  # What the arrow keys go through. Numbers in between can be typed.
    show: Callable[..., str] = str

    @property
    def name(self) -> str:
        return self.field.replace("_", "-")

    def value(self, library: Library) -> Value:
        value: Value = getattr(library.settings, self.field)
        return value

    def parse(self, typed: str) -> Value:
        text = unicodedata.normalize("NFKC", typed).strip().lower()
        low, high = self.steps[0], self.steps[-1]
        if isinstance(low, str) or isinstance(high, str):
            if text in self.steps:
                return text
            raise UserError(one_of(map(str, self.steps)))
        match = re.fullmatch(r"([0-9]*[.,]?[0-9]+)(%|:00)?", text)
        number = float(match[1].replace(",", ".")) if match else -1.0
        if isinstance(low, float) and number > 1:
            number /= 100
        if low <= number <= high and (isinstance(low, float) or number.is_integer()):
            return type(low)(number)
        message = tr(
            "'{name}' is a number from {low} to {high}.", name=self.name, low=low, high=high
        )
        raise UserError(message)


PREFERENCES = (
    Preference(
        "language",
        translatable("Language"),
        ("auto", *LANGUAGES),
        lambda code: LANGUAGES.get(code) or tr("as the system"),
    ),
    Preference(
        "theme",
        translatable("Theme"),
        ("dark", "light"),
        lambda name: tr("light") if name == "light" else tr("dark"),
    ),
    Preference(
        "new_per_day",
        translatable("New cards a day, in each deck"),
        (0, 5, 10, 15, 20, 30, 40, 50, 75, 100, 200, 500, 9999),
    ),
    Preference(
        "reviews_per_day",
        translatable("Reviews a day, in each deck"),
        (0, 25, 50, 100, 150, 200, 300, 500, 1000, 9999),
    ),
    Preference(
        "retention",
        translatable("Desired retention"),
        (0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.95, 0.97, 0.99),
        "{:.0%}".format,
    ),
    Preference(
        "max_interval_days",
        translatable("Longest interval, in days"),
        (1, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 36500),
    ),
    Preference("day_starts_at", translatable("A day starts at"), range(24), "{:02}:00".format),
)


def preference_named(name: str) -> Preference:
    by_name = {preference.name: preference for preference in PREFERENCES}
    if found := by_name.get(name.lower().replace("_", "-")):
        return found
    every = one_of(by_name)
    message = tr("'{key}' is not a setting.", key=name)
    raise UserError(f"{message} {did_you_mean(name, by_name, otherwise=every)}")


def change(library: Library, preference: Preference, value: Value) -> None:
    if value != preference.value(library):
        library.commit([setting(preference.field, value)])
    if preference.field == "language":
        use_language(library)


def use_language(library: Library | None, chosen: str | None = None) -> None:
    """Use the chosen language, else the saved one, else the system's."""
    saved = library.settings.language if library else None
    set_language(chosen or (saved if saved and saved in LANGUAGES else system_language()))
