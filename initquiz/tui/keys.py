"""Makes keys work while a Korean or Japanese input method is on."""

import unicodedata

from textual.events import Key

# What each letter key gives on the standard Korean keyboard, and the kana that are one key.
_LETTERS = dict(
    zip(
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡあいうえお、。・",
        "qwertyuiopasdfghjklzxcvbnmaiueo,./",
        strict=True,
    )
)
_NAMES = {" ": "space", "?": "question_mark", ",": "comma", ".": "full_stop", "/": "slash"}


def as_latin(event: Key) -> Key:
    """The key that was pressed, though it arrived as a full-width digit or a jamo."""
    typed = event.character
    if not typed or typed.isascii():
        return event
    plain = _LETTERS.get(typed) or unicodedata.normalize("NFKC", typed)
    return Key(_NAMES.get(plain, plain), plain) if len(plain) == 1 and plain.isascii() else event
