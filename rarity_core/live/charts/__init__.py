"""What Python sends to each of the live charts in assets/charts/."""
