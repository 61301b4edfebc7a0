"""Looking inside: the rare class itself, what a sampler did to it, and what a method learned."""
