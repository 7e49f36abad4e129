"""Kernels on bags and graphs: arrays in, arrays out."""
