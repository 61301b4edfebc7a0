from rarity_core.lessons.course import offline_page
from scripts.save_offline_file import FILE


def test_the_file_that_the_readme_offers_is_up_to_date():
    is_current = FILE.read_text("utf-8") == offline_page()  # apart, since pytest would take minutes to compare them
    assert is_current, "Run `python -m scripts.save_offline_file`."
