"""What goes around the pages when Streamlit starts its server, for `rarity serve` and `streamlit run` alike."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import streamlit as st
import typer
from starlette.middleware import Middleware

from rarity_core import startup
from rarity_core.messages import InputError
from rarity_core.serving import addresses
from rarity_core.serving.access import Access, access_for
from rarity_core.serving.guard import Guard


def _access_of_streamlit_run() -> Access:
    st.secrets.load_if_toml_exists()  # it sets them as variables, which a hosting service may offer in no other way
    try:
        access = access_for(st.get_option("server.address") or "", st.get_option("server.port"))
    except InputError as error:
        sys.exit(f"Error: {error}")
    path = st.get_option("server.baseUrlPath").strip("/")
    return replace(access, path=f"/{path}" if path else "")


def start() -> list[Middleware]:
    """Call once, when the port is taken. It tells the user where to go, and returns the server's middleware."""
    if startup.access is None:
        startup.access = _access_of_streamlit_run()
        print(addresses.welcome(startup.access), flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=typer.launch, args=[addresses.own_link(startup.access)], daemon=True).start()
    return [Middleware(Guard, startup.access)]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """No fit outlives the server."""
    yield
    startup.workers.close()
