"""Reader studies: their layouts, their rows and their variance."""
