"""A deck on the home screen."""

from collections.abc import Sequence

from initquiz.language import tr
from initquiz.prose.spans import Line, Span, fit
from initquiz.study import phrases
from initquiz.study.decks.shelf import trouble_with
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.review.today import DeckOverview
from initquiz.tui.layout import beside, joined, meter, one_line, paragraph, spread, text


def deck_lines(deck: DeckOverview, today: int, width: int) -> list[Line]:
    left = min(width * 2 // 5, 34)
    rows = [
        ([text(deck.shelved.deck.title, "bold")], _today(deck)),
        (meter(deck.learned / max(deck.cards, 1), left), _progress(deck)),
    ]
    if deck.goal and deck.plan:
        role = "warning" if phrases.shortfall(deck.plan) else "muted"
        predicted = tr("{share:.0%} predicted on the day", share=deck.plan.recall)
        rows.append(
            ([Span(phrases.exam_in(deck.goal.day - today), "muted")], [Span(predicted, role)])
        )
    lines = [[*fit(first, left), Span("   "), *second] for first, second in rows]
    trouble = trouble_with(deck.shelved)
    return lines + (paragraph(trouble, width, "bad") if trouble else [])


def outline_lines(topics: Sequence[TopicProgress], width: int, height: int) -> list[Line]:
    """The topics in two columns, as far as they fit, around the one that the learner is in."""
    topics = [topic for topic in topics if topic.source]
    if len(topics) < 2 or height < 3:
        return []
    current = next((i for i, t in enumerate(topics) if t.learned < t.cards), len(topics))
    room = 2 * (height - 1)
    first = max(min(current - room // 2, len(topics) - room), 0)
    half = (width - 4) // 2
    rows = [
        _topic(t, half, is_current=i == current) for i, t in enumerate(topics[first:][:room], first)
    ]
    middle = (len(rows) + 1) // 2
    return [[Span("─" * width, "faint")], *beside(rows[:middle], rows[middle:], half, gap=4)]


def _topic(topic: TopicProgress, width: int, *, is_current: bool) -> Line:
    if topic.learned == topic.cards:
        mark, role = Span("✓ ", "good"), ""
    else:
        mark, role = (
            (Span("● ", "accent"), "bold") if is_current else (Span("· ", "muted"), "muted")
        )
    count = (
        [Span(f"{topic.learned}/{topic.cards}", "muted")] if 0 < topic.learned < topic.cards else []
    )
    return spread([mark, *one_line(topic.shown, role)], count, width)


def _today(deck: DeckOverview) -> Line:
    if deck.goal and not deck.plan:
        return [Span(tr("planning…"), "muted")]
    if not deck.due and not deck.new:
        has_cards = deck.cards and not deck.shelved.missing
        return [Span(f"✓ {tr('done for today')}", "good")] if has_cards else []
    due = [Span(tr("{count} due", count=deck.due), "warning bold")] if deck.due else []
    new = [Span(tr("{count} new", count=deck.new), "accent bold")] if deck.new else []
    return joined(
        [due, new, [Span(tr("about {minutes} min", minutes=max(round(deck.minutes), 1)))]]
    )


def _progress(deck: DeckOverview) -> Line:
    facts = [tr("{learned:,} of {cards:,} learned", learned=deck.learned, cards=deck.cards)]
    if deck.recall is not None:
        facts.append(tr("recall {share:.0%}", share=deck.recall))
    return joined([Span(fact, "muted")] for fact in facts)
