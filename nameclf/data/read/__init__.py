"""From bytes to a Dataset. `pipeline` shows the stages in order."""
