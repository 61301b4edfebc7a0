"""The frozen rule: how to read the columns, a score and a decision, as one value that can be applied to other rows."""
