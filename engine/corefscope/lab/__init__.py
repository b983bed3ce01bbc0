"""The experiments of Wu and Gardner (2021): are points lost in the detector or in the linker?

Only `bench`, `probe` and `running` need torch. Stored results are read and shown without it.
"""
