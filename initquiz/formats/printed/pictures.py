"""Puts each picture into a page once, however often the page shows it."""

import re
from collections import Counter

_NUMBERED = re.compile(r'<img src="(\d+)"')


class PagePictures:
    """While the page is made, a number stands for each picture."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, data_url: str) -> int:
        return self._numbers.setdefault(data_url, len(self._numbers))

    def embedded_in(self, page: str) -> str:
        urls = list(self._numbers)
        uses = Counter(map(int, _NUMBERED.findall(page)))
        rules = "".join(
            f'.picture-{number} {{ content: url("{urls[number]}"); }}\n'
            for number, count in uses.items()
            if count > 1
        )

        def image(match: re.Match[str]) -> str:
            number = int(match[1])
            # Only a style sheet can share a picture, but only a src is copied along with the text.
            if uses[number] > 1:
                return f'<img class="picture-{number}"'
            return f'<img src="{urls[number]}"'

        return _NUMBERED.sub(image, page).replace("</style>", f"{rules}</style>", 1)
