"""A line to type in."""

from textual.widgets import Input

from initquiz.prose.spans import printable


class Field(Input):
    DEFAULT_CSS = """
    Field, Field:focus {
        border: round $primary;
        background: $background;
        background-tint: transparent;
        padding: 0 1;
    }
    Field:blur { border: round $faint; }
    """

    def __init__(self, value: str = "", *, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, max_length=500, select_on_focus=False, id=id)
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # No answer starts with "?", so there it asks for help, as it does everywhere else.
        asks_for_help = character == "?" and not self.value
        return not asks_for_help and super().check_consume_key(key, character)

    def validate_value(self, value: str) -> str:
        # A paste may hold escape characters. Hangul is left as it is typed, to keep the cursor.
        return value if value.isprintable() else printable(value).replace("\n", " ")
