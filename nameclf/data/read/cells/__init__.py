"""One reader per format, each from bytes to cells."""
