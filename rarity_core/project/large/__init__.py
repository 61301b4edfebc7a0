"""Projects on a file past the limits of memory. docs/architecture.md gives the idea."""
