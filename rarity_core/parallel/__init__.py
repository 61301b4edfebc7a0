"""Running calls in the background: a pool of processes on this machine, or a Dask cluster."""
