"""Classifiers on similarity matrices, cross-validation and intervals."""
