"""The survey's other methods: hybrids of several ideas, and active learners."""
