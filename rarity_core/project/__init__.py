"""Everything that a user has decided, as one value; the results that follow from it; and the file that holds both."""
