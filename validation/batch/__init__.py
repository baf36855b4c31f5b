"""Many variants of scenarios, simulated and validated on one machine or a cluster."""

from wingline.validation.batch.runner import run_batch

__all__ = ["run_batch"]
