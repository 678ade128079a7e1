"""Any fight estimated: a learned evaluator, the lookahead over it, and playouts."""
