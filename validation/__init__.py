"""Checks a track against physical limits and determinism, from its recorded positions."""

from wingline.validation.bird import BirdFlight
from wingline.validation.flight import Flight
from wingline.validation.result import Check, Report, Stretch
from wingline.validation.suite import CHECK_NAMES, flights_of, validate
from wingline.validation.swarm import SwarmFlight

__all__ = [
    "CHECK_NAMES",
    "BirdFlight",
    "Check",
    "Flight",
    "Report",
    "Stretch",
    "SwarmFlight",
    "flights_of",
    "validate",
]
