"""Matched stimuli: sets of items that differ in their condition and in little else."""

from lexdim.study.matching.choosing import match

__all__ = ["match"]
