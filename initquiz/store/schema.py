"""The tables. A change to them, or to a value in `local`, takes a step in upgrades.py."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

FORMAT_VERSION = 5

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),  # The order of arrival on this machine.
    Column("at_ms", Integer, nullable=False),
    Column("id", Text, nullable=False, unique=True),
    Column("action", Text, nullable=False),
    Column("day", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Index("events_by_subject", "subject"),
    Index("events_by_day", "day", "kind"),
)

_REFUSAL = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
APPEND_ONLY = [
    # Only an event that two machines may each have made can give way to the other's. See log.py.
    "CREATE TRIGGER events_no_update BEFORE update ON events "
    f"WHEN OLD.id != OLD.action OR NEW.id != OLD.id {_REFUSAL}",
    f"CREATE TRIGGER events_no_delete BEFORE delete ON events {_REFUSAL}",
]

# What a later release wrote beside an event's payload, as a JSON object. Sync passes it on.
later_fields = Table(
    "later_fields",
    metadata,
    Column("event", Text, primary_key=True),
    Column("fields", Text, nullable=False),
)

# The wording of studied cards that are no longer in their deck, so that history can find its card.
orphans = Table(
    "orphans",
    metadata,
    Column("key", Text, primary_key=True),
    Column("deck", Text, nullable=False),
    Column("file", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
)

# What holds on this machine alone, and so is no event. Values are JSON.
local = Table(
    "local",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

decks = Table(
    "decks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("location", Text, nullable=False, unique=True),
    Column("listed", Boolean, nullable=False),  # False for one that was only opened by its path.
    Column("id", Text, nullable=False, default=""),
    Column("front_matter", Text, nullable=False, default="{}"),
)

# The tables from here on are caches.
files = Table(
    "files",
    metadata,
    Column("deck", Integer, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("errors", Integer, nullable=False),
    sqlite_with_rowid=False,
)

topics = Table(
    "topics",
    metadata,
    Column("deck", Integer, primary_key=True),
    Column("file", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("has_traps", Boolean, nullable=False),
    Column("source", Text, nullable=False),
)

cards = Table(
    "cards",
    metadata,
    # Never reused, so that a search index need only catch up with the higher ones.
    Column("number", Integer, primary_key=True),
    Column("deck", Integer, nullable=False),
    Column("file", Text, nullable=False),
    Column("line", Integer, nullable=False),
    Column("key", Text, nullable=False),
    Column("family", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("tags", Text, nullable=False),  # Each between commas.
    # The fields of a Memory, in its order.
    Column("stability", Double),
    Column("difficulty", Double),
    Column("due", Integer),
    Column("first_day", Integer),
    Column("last_day", Integer),
    Column("reviews", Integer, nullable=False, server_default=text("0")),
    Column("lapses", Integer, nullable=False, server_default=text("0")),
    Column("missed", Boolean, nullable=False, server_default=text("0")),
    Column("seconds", Double),
    Column("suspended", Boolean, nullable=False, server_default=text("0")),
    Column("head", Text, nullable=False, server_default=""),
    Column("source", Text, nullable=False),  # The note's block, to show it without its file.
    Index("cards_by_key", "key"),
    Index("cards_in_order", "deck", "file", "line"),
    Index("cards_in_queue", "deck", "suspended", "due", "file", "line"),
    Index("cards_by_topic", "deck", "topic", "stability", "missed", "suspended"),
    Index(
        "cards_answered", "deck", "last_day", "missed", sqlite_where=text("last_day IS NOT NULL")
    ),
    sqlite_autoincrement=True,
)

# Holds no text of its own. Its row ids are card numbers.
SEARCH_INDEX = "CREATE VIRTUAL TABLE card_words USING fts5(text, content='', columnsize=0)"

# Attempts summed by day, so that statistics never scan the log.
tallies = Table(
    "tallies",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("deck", Text, primary_key=True),
    Column("attempts", Integer, nullable=False),
    Column("rated", Integer, nullable=False),
    Column("new", Integer, nullable=False),
    Column("tested", Integer, nullable=False),  # Reviews after a day or more,
    Column("recalled", Integer, nullable=False),  # and those of them that were passed.
    Column("ms", Integer, nullable=False),
    sqlite_with_rowid=False,
)

trap_tallies = Table(
    "trap_tallies",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("deck", Text, primary_key=True),
    Column("trap", Text, primary_key=True),
    Column("chances", Integer, nullable=False),
    Column("made", Integer, nullable=False),
    Column("avoided_since", Integer, nullable=False),
    sqlite_with_rowid=False,
)
