"""Files to a Dataset: read, clean, split and audit; and the built-in sets."""
