"""The command's verbs, and how it ends."""

import gc
import io
import os
import signal
import sys
import warnings
from collections import Counter
from functools import cache

import click

from lexdim.base.errors import LexdimError, LexdimWarning
from lexdim.base.results import cell_text
from lexdim.base.version import VERSION
from lexdim.cli import corpus_commands, lookup_commands, match_command, study_commands


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # `| head` has all that it wants, which is no error
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """Click would keep an option's last value, and drop the others in silence."""
    given = context.command.make_parser(context).parse_args(list(arguments))[2]
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            raise click.UsageError(f"{option.opts[-1]} can be given only once.", context)


def _show_completion(context: click.Context, _: click.Parameter, shell: str | None) -> None:
    if shell:
        from click.shell_completion import shell_complete

        context.exit(shell_complete(app, {}, "lexdim", "_LEXDIM_COMPLETE", f"{shell}_source"))


@click.group(
    cls=_Verbs,
    commands=[
        *lookup_commands.COMMANDS,
        *corpus_commands.COMMANDS,
        *study_commands.COMMANDS,
        *match_command.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    invoke_without_command=True,
)
@click.version_option(VERSION, message="lexdim %(version)s")
@click.option(
    "--show-completion",
    type=click.Choice(["bash", "zsh", "fish"]),
    callback=_show_completion,
    expose_value=False,
    help="Print the script that makes this shell complete the command.",
)
@click.pass_context
def app(context: click.Context) -> None:
    """How concrete, how subjective and how literal English words, phrases and texts are.

    Example: lexdim pairs "black mood"
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


def _tell(message: object) -> None:
    print(f"lexdim: {cell_text(message)}", file=sys.stderr)


def main() -> None:
    # The modules and models live to the end, and searching them for garbage slows a short command.
    gc.freeze()
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    tell_once = cache(_tell)  # a file may be read twice
    warnings.showwarning = lambda message, *_, **__: tell_once(str(message))
    warnings.simplefilter("always", LexdimWarning)
    # A job scheduler's polite kill cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(_exit_status())


def _exit_status() -> int:
    try:
        status = app.main(prog_name="lexdim", standalone_mode=False, windows_expand_args=False)
    except (click.Abort, KeyboardInterrupt):
        return 128 + signal.SIGINT
    except click.UsageError as error:
        _tell(
            f"{error.format_message()} See: {error.ctx.command_path if error.ctx else 'lexdim'} "
            "--help"
        )
        return 2
    except LexdimError as error:
        _tell(error)
        return 1
    except OSError as error:
        _tell(f"{error.filename}: {error.strerror}." if error.filename else error)
        return 1
    return status or 0
