"""The Predict page: a module per tab."""
