"""Trees with a bias that suits small disjuncts."""
