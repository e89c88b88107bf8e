"""How does a score come about? Arrays in, arrays out, and no I/O."""
