"""Write docs/rarity-lab.html, which the README offers. Do so again after changing the lessons or the live panel."""

from pathlib import Path

from rarity_core.lessons.course import offline_page

FILE = Path(__file__).parents[1] / "docs" / "rarity-lab.html"

if __name__ == "__main__":
    FILE.write_bytes(offline_page().encode())
