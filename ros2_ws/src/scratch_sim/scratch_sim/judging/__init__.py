"""One trial: the person's side of it, the referee, and the report on many."""
