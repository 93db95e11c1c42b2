"""Figures and pages."""

from lexdim.reports.exporting import export
from lexdim.reports.pages import save_page

__all__ = ["export", "save_page"]
