"""What makes a stage stale: the code that it can run, and the files that its params name."""
