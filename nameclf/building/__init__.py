"""Making the built-in model and its data set. `make builtin` runs this; the product never does."""
