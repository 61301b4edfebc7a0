"""From a cold command to a panel that can be dragged, beside a Streamlit page with one Plotly chart."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.commands import bare_streamlit
from scripts.browser import SERVE, chromium, server

_PEER = """import plotly.express as px, streamlit as st
st.plotly_chart(px.line(x=[0, 0.2, 1], y=[0, 0.8, 1]))"""


def _seconds(browser: Browser, command: Sequence[str], ready: str, folder: Path) -> float:
    page = browser.new_context().new_page()
    start = time.perf_counter()
    with server(command=command, folder=folder) as address:
        page.goto(address)
        page.wait_for_selector(ready, state="attached")
        seconds = time.perf_counter() - start
        page.context.close()
    return seconds


def main() -> None:
    peer = bare_streamlit("chart.py")
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        (folder / "chart.py").write_text(_PEER)
        own_times = []
        peer_times = []
        for _ in range(3):
            own_times.append(_seconds(browser, SERVE, ".rl .handle", folder))
            peer_times.append(_seconds(browser, peer, ".js-plotly-plot .scatterlayer path", folder))
    print(f"Rarity Lab {np.median(own_times):.1f} s; one chart {np.median(peer_times):.1f} s")
