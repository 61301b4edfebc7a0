"""From a project's files to the table that is analysed, and to its test rows."""
