"""Published experiments and tests of our extensions, as scripts over the public API."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
