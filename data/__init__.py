"""Shipped scenarios, airframes, limits and batches."""
