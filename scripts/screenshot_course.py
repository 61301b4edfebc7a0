"""Take the picture in the guide for teachers: python -m scripts.screenshot_course"""

from io import BytesIO
from pathlib import Path

from PIL import Image

from scripts.browser import chromium, server, visit

if __name__ == "__main__":
    with server() as address, chromium() as browser:
        page = visit(browser, f"{address}/learn?lesson=table&step=3&guess=2")
        page.emulate_media(reduced_motion="reduce")
        page.get_by_role("slider", name="Threshold").wait_for()
        picture = Image.open(BytesIO(page.screenshot())).quantize(256, Image.Quantize.FASTOCTREE)
        picture.save(Path(__file__).parents[1] / "docs" / "course.png", optimize=True)
