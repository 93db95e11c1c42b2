"""The `lexdim` command."""

from lexdim.cli.app import main

__all__ = ["main"]
