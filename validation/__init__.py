"""Checks a track against physical limits and determinism, from its recorded positions."""

from wingline.validation.result import Check, Report
from wingline.validation.suite import CHECK_NAMES, validate

__all__ = ["CHECK_NAMES", "Check", "Report", "validate"]
