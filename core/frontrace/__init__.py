"""Tune optimisation algorithms to what a decision maker really wants.

Each package lists its public names in `__init__.pyi`. They are imported when first used.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
