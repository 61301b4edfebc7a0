"""What a visitor does, and reads off the screen."""

from playwright.sync_api import Locator, Page, expect

from scripts.browser import arrive, settle


def slider(page: Page) -> Locator:
    return page.get_by_role("slider", name="Threshold")


def verdict(page: Page) -> Locator:
    """Of a comparison that has ended. While a page is redrawn, the answer of its last state may stand beside it."""
    return page.locator("body:has([data-method]) .say-answer").first


def cells(page):
    return {
        cell: int(page.locator(f"[data-cell={cell}]").inner_text().replace(",", ""))
        for cell in ("tp", "fp", "fn", "tn")
    }


def threshold(page):
    return float(page.get_by_label("Cut-off value").input_value())


def type_in_form(page: Page, label: str, text: str) -> None:
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    settle(page)


def wait_for_panel(page: Page) -> None:
    """Until the server has answered the panel's last change."""
    expect(page.locator(".rl")).to_have_attribute("aria-busy", "false")


def type_in(page: Page, label: str, text: str) -> None:
    """Into the panel."""
    type_in_form(page, label, text)
    wait_for_panel(page)


def go_to(page: Page, name: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()
    settle(page)
    assert not page.get_by_text("Something went wrong in Rarity Lab").count()


def upload(page, name, content):
    data = content if isinstance(content, bytes) else content.encode()
    with page.expect_response(lambda response: "upload_file" in response.url and response.request.method == "PUT"):
        page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    settle(page)


def explore(page, name, content):
    go_to(page, "Data")
    upload(page, name, content)
    expect(page.get_by_text(f"{name}: ")).to_be_visible()
    page.get_by_role("button", name="Explore thresholds").click()
    slider(page).wait_for()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    box = page.get_by_role("combobox", name=label).first
    box.wait_for()
    page.wait_for_function("!document.getAnimations().some((each) => each.effect.target.matches('details'))")
    box.scroll_into_view_if_needed()  # only now, since a fold that is opening would move it
    settle(page)  # scrolling closes an open list
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)
    if box.get_attribute("aria-expanded") == "true":  # in a closed box, Escape would clear the choice
        page.keyboard.press("Escape")
        settle(page)


def heading(page: Page, column: str) -> Locator:
    """Of the Data page's table."""
    return page.get_by_role("columnheader").filter(has=page.locator(".name").and_(page.get_by_text(column, exact=True)))


def set_role(page: Page, column: str, choice: str) -> None:
    """Choose a line of the menu on a column's heading."""
    heading(page, column).get_by_role("button").click()
    menu = page.get_by_role("menu")
    line = menu.get_by_text(choice, exact=True)
    if not line.count():
        menu.get_by_text("More roles").click()
    line.click()
    if menu.count():
        page.keyboard.press("Escape")
    settle(page)


def use_as_features(page: Page) -> None:
    page.get_by_role("radio", name="Features for resampling").click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def reload(page):
    page.reload()
    arrive(page)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()
