"""Datasets that members store."""
