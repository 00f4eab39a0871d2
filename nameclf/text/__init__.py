"""What makes two spellings one name; scripts; the parts of a person's name."""
