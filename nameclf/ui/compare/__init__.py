"""The Compare page: a module per tab."""
