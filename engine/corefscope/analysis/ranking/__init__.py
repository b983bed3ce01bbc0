"""Systems of several runs: their order, their lasting errors, and their training."""
