"""Attributed graphs and the Schur-Hadamard inner product."""
