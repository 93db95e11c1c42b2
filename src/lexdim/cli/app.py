"""The command's verbs, and how it ends."""

import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from lexdim.cli import corpus_commands, lookup_commands, study_commands
from lexdim.errors import LexdimError, LexdimWarning
from lexdim.results import cell_text
from lexdim.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (lookup_commands, corpus_commands, study_commands):
    for command in module.COMMANDS:
        app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"lexdim {VERSION}")
        raise typer.Exit


@app.callback()
def lexdim(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """How concrete, how subjective and how literal English words, phrases and texts are.

    Example: lexdim pairs "black mood"
    """


def _tell(message: object) -> None:
    print(f"lexdim: {cell_text(message)}", file=sys.stderr)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    warnings.showwarning = lambda message, *_, **__: _tell(message)
    warnings.simplefilter("always", LexdimWarning)
    # A job scheduler's polite kill cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = app(prog_name="lexdim", standalone_mode=False)
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as error:
        # After `| head`. Typer turns that into an exit with status 1.
        if not any(isinstance(cause, BrokenPipeError) for cause in (error, error.__context__)):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = 0
    except (typer.Abort, KeyboardInterrupt):
        status = 130
    except typer.TyperException as error:
        status = _misused(error)
    except LexdimError as error:
        _tell(error)
        status = 1
    except OSError as error:
        _tell(f"{error.filename}: {error.strerror}." if error.filename else error)
        status = 1
    sys.exit(status)


def _misused(error: "typer.TyperException") -> int:
    message = error.format_message()
    if message.startswith("Usage:"):  # no arguments at all
        print(message)
        return 0
    context = getattr(error, "ctx", None)
    _tell(f"{message} See: {context.command_path if context else 'lexdim'} --help")
    return 2
