"""The `initquiz` group, which finds its commands in commands/."""

import errno
import keyword
import pkgutil
from importlib import import_module
from typing import Any

import click

from initquiz import __version__
from initquiz.cli import commands
from initquiz.cli.options import lang_option
from initquiz.cli.output import tell
from initquiz.errors import UserError
from initquiz.language import set_language, system_language, tr
from initquiz.prose.spans import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = cmd_name + "_" * keyword.iskeyword(cmd_name)
        command: click.Command = import_module(f"{commands.__name__}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        set_language(ctx.meta.get("lang") or system_language())
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # It may quote a file's name.
            raise click.UsageError(printable(error.format_message()), error.ctx) from None
        except UserError as error:
            tell(str(error))
        except UnicodeEncodeError as error:
            # The shell passed on bytes in another encoding, which cannot be stored.
            tell(tr("'{text}' is not Unicode text. Write it in UTF-8.", text=error.object[:80]))
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly when the reader of a pipe has gone.
            tell(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        raise click.exceptions.Exit(1)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="initquiz %(version)s")
@lang_option
@click.pass_context
def initquiz(ctx: click.Context) -> None:
    """Spaced repetition that draws fresh numbers, grades by value and names your mistake.

    With no command, it opens the app. DECK is a deck's id or a path; leave it out for the whole
    library. 'initquiz COMMAND --help' shows an example.
    """
    if ctx.invoked_subcommand is None:
        from initquiz.cli.studying import open_home

        open_home()
