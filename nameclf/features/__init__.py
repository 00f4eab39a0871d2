"""Text to tensors: units, n-grams, their weights, and pretrained vectors."""
