"""One table that is kept as a folder of parts, as Spark, Dask, DuckDB, Hive and BigQuery write it."""
