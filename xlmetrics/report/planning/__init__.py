"""What only the planning report has: its figures, and their tables, sentences and charts."""
