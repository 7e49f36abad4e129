"""Bags of instances: artificial problems, bag kernels and the LPP."""
