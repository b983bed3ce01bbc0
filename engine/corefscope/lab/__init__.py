"""The experiments of Wu and Gardner (2021): are points lost in the detector or in the linker?

Only `running` and `measures.probe` need torch. Stored results are read and shown without it.
"""
