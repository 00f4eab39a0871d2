"""The Errors page: a module per tab."""
