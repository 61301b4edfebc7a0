"""No text overlaps other text or is clipped, from a phone to a projector."""

from scripts.layout import first_screen, layout_faults

FAULTY = """
<body style="font: 16px sans-serif">
<p>Plain words, <b>bold</b> ones and 12.5 <button>Press</button> <input> <button hidden>Unseen</button></p>
<svg width="200" height="60"><text x="10" y="20">one</text><text x="20" y="22">two</text>
  <text x="180" y="50">beyond</text></svg>
<div style="width: 30px; overflow: hidden; text-overflow: ellipsis">Untitled</div>
<div style="width: 30px; overflow: hidden; text-overflow: ellipsis" title="Titled">Titled</div>
<div style="width: 30px; overflow: auto">Scrolling</div>
<details><summary>Closed</summary><p style="margin-top: -1em">Folded</p></details>
<div><template shadowrootmode="open"><button style="width: 30px">1,234,567</button></template></div>
<p style="margin: 2000px 0 0 1360px">Far</p>
"""


def test_each_kind_of_fault_is_found(browser):
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.set_content(FAULTY)
        scrolling, *faults = layout_faults(page)
        assert scrolling.startswith("the page scrolls sideways")
        assert faults == [
            '"one" overlaps "two"',
            '"beyond" is clipped',
            '"Untitled" is clipped',
            '"1,234,567" spills out of its box',
            '"Far" leaves the window',
        ]
        assert first_screen(page) == (4, 13)
