"""How the rows were sampled: what is independent, what it weighs, and how it is drawn again."""
