"""The `lexdim` command."""

from lexdim.cli import app, match_command
from lexdim.cli.app import main

app.app.add_command(match_command.match)

__all__ = ["main"]
