"""What is kept on disk: data sets and runs, and the background jobs that make runs."""
