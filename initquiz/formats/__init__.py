"""One module per outside format, to and from notes. Each is found by its FORMAT."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from initquiz.errors import UserError, one_of
from initquiz.formats.format import Format, ReadOptions, Source
from initquiz.formats.text import remarking_on_encodings
from initquiz.language import tr

# Enough to settle a doubt, and too little to overrule what a file plainly is.
_WEIGHT_OF_EXTENSION = 0.3
_OTHER_WORKBOOKS = (".numbers", ".xlsb")


def all_formats() -> list[Format]:
    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    return [module.FORMAT for module in modules if hasattr(module, "FORMAT")]


def format_to_read(path: Path, options: ReadOptions) -> Format:
    """The format that the file's content and extension speak for."""

    def likelihood(candidate: Format) -> float:
        named = path.name.lower().endswith(candidate.extensions)
        return candidate.recognize(path, options) + _WEIGHT_OF_EXTENSION * named

    chance, best = max(((likelihood(f), f) for f in _readers_of(path)), key=lambda pair: pair[0])
    if chance < _WEIGHT_OF_EXTENSION:
        message = tr("{path} is in no format that can be imported.", path=path)
        is_workbook = path.suffix.lower() in _OTHER_WORKBOOKS
        remedy = tr("Save the sheet as CSV.") if is_workbook else _known(all_formats())
        raise UserError(f"{message} {remedy}")
    return best._replace(read=partial(_read_with_encodings, best))


def is_importable(path: Path) -> bool:
    """Whether its content alone says so."""
    options = ReadOptions(day_of=int)
    return any(each.recognize(path, options) > _WEIGHT_OF_EXTENSION for each in _readers_of(path))


def format_to_write(path: Path) -> Format:
    """The format that the file's extension stands for."""
    writers = [each for each in all_formats() if each.write]
    name = path.name.lower()
    # Moodle's own GIFT files end in .gift.txt.
    for candidate in (name.removesuffix(".txt"), name):
        if named := [each for each in writers if candidate.endswith(each.extensions)]:
            return named[0]
    message = tr("The extension of {path} names no format that can be exported.", path=path)
    raise UserError(f"{message} {_known(writers)}")


@contextmanager
def _read_with_encodings(chosen: Format, path: Path, options: ReadOptions) -> Iterator[Source]:
    """A reader may decode a file before it has a source, or only as its entries are read."""
    early: list[str] = []
    with (
        remarking_on_encodings(early),
        chosen.read(path, options) as source,
        remarking_on_encodings(source.remarks),
    ):
        source.remarks[:0] = dict.fromkeys(early)
        yield source


def _readers_of(path: Path) -> list[Format]:
    return [each for each in all_formats() if each.reads_folders or not path.is_dir()]


def _known(formats: list[Format]) -> str:
    extensions = dict.fromkeys(extension for each in formats for extension in each.extensions)
    return one_of(extensions)
