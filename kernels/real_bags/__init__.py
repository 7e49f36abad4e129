"""Bag kernels on measured data: scaling, bandwidths, work in blocks, and the LPP on splits."""
