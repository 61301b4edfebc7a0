"""The Data page's table, whose headings show and set each column's role."""
