"""An archive in memory, or in an HDF5 file with its journal."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
