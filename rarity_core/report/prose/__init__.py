"""What was really run, as paragraphs for a paper."""
