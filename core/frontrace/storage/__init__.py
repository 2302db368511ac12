"""An archive in memory, or in an HDF5 file with its journal."""
