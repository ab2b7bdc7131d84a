"""Lists what an import or an export could not carry."""

from collections.abc import Sequence

from initquiz.cli.output import tell
from initquiz.formats.format import Loss
from initquiz.language import tr

_PLACES_SHOWN = 5
_REASONS_SHOWN = 12


def tell_losses(heading: str, losses: Sequence[Loss]) -> None:
    """Each reason once, with its places."""
    if not losses:
        return
    places: dict[str, list[str]] = {}
    for where, reason in dict.fromkeys(losses):
        places.setdefault(reason, []).append(where)
    shown = list(places.items())[:_REASONS_SHOWN]
    tell(heading)
    for reason, wheres in shown:
        more = f" (+{len(wheres) - _PLACES_SHOWN:,})" if len(wheres) > _PLACES_SHOWN else ""
        tell(f"  {'; '.join(wheres[:_PLACES_SHOWN])}{more}: {reason}")
    if len(places) > len(shown) or any(len(wheres) > _PLACES_SHOWN for _, wheres in shown):
        tell(f"  {tr('The same command with --json lists them all.')}")


def losses_as_json(losses: Sequence[Loss]) -> list[dict[str, str]]:
    return [loss._asdict() for loss in losses]
