"""A trained blend of networks: its history, its answers and its file."""
