"""Take the picture in the guide for teachers: python -m scripts.screenshot_course"""

from pathlib import Path

from scripts.browser import chromium, server, visit

if __name__ == "__main__":
    with server() as address, chromium() as browser:
        page = visit(browser, f"{address}/learn?lesson=table&step=3&guess=2")
        page.emulate_media(reduced_motion="reduce")
        page.get_by_role("slider", name="Threshold").wait_for()
        page.screenshot(path=Path(__file__).parents[1] / "docs" / "course.png")
