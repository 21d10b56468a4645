"""`upconv segment`: many files in, results in a folder out."""
