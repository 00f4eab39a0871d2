"""The Data page: a module per tab."""
