"""Running on Dask, and on batch systems through it."""
