"""The course: its words, its saved experiments, and the player that shows them."""
