"""The Evaluate page: a module per tab."""
