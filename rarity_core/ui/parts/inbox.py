"""An uploader that hands its file over and then empties itself, so that Streamlit keeps no copy."""

from collections.abc import Callable
from uuid import uuid4

import streamlit as st

from rarity_core import container
from rarity_core.data import limits
from rarity_core.data.reading.parts.packing import packed_files
from rarity_core.messages import InputError, quoted
from rarity_core.ui.session import privacy

# The browser refuses a larger file before it is sent. Reading it would take more than the whole container has.
_MOST_MEGABYTES = int(min(limits.MAX_BYTES, container.memory_limit() / 4) / 1e6)


def inbox_key(name: str) -> str:
    """It changes after each use, which gives a new and empty widget."""
    return f"{name}-{st.session_state.setdefault('inbox', uuid4().hex)}"


def empty_inbox() -> None:
    privacy.drop_uploads()
    st.session_state["inbox"] = uuid4().hex


def uploader(label: str, name: str, take: Callable[[str, bytes], None], hint: str | None = None) -> None:
    """Several files at once are the parts of one table."""
    key = inbox_key(name)

    def hand_over() -> None:
        # A page that is redrawn by a timer reports the same upload twice, and by then it has been dropped.
        uploads = st.session_state[key]
        if not uploads or not all(hasattr(each, "size") for each in uploads):
            return
        title = uploads[0].name if len(uploads) == 1 else f"{len(uploads):,} parts"
        try:
            limits.check_bytes(sum(each.size for each in uploads))
            files = [(each.name, each.getvalue()) for each in uploads]
            content = files[0][1] if len(files) == 1 else packed_files(files)
        except InputError as error:
            st.session_state["refusal"] = f"{quoted(title)} was not opened, and your work is unchanged. {error}"
        else:
            take(title, content)
        empty_inbox()

    st.file_uploader(
        label, accept_multiple_files=True, key=key, on_change=hand_over, help=hint, max_upload_size=_MOST_MEGABYTES
    )
