"""A visitor without a browser. It sends a Streamlit server what a page would send, and draws nothing."""

import json
import secrets
from collections.abc import Callable
from http.cookies import SimpleCookie
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileUploaderState, FileURLsRequest, StringArray, UploadedFileInfo
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

_PATIENCE = 180  # seconds
_WHOLE_RUN = ForwardMsg.FINISHED_SUCCESSFULLY
_open = build_opener(ProxyHandler({})).open


class LightVisitor:
    """`elements` has what the latest run has drawn so far, by its place on the page."""

    def __init__(self, address: str, page: str = "") -> None:
        self.address = address
        self.elements: dict[tuple[int, ...], Any] = {}
        self.is_running = False
        self._page_name, self._page_hash = page, ""
        self._session = ""
        self._states: dict[str, WidgetState] = {}
        self._cached: dict[str, ForwardMsg] = {}  # a large message comes once, and then only its hash
        self._has_started = False
        self._tab_bar = ""  # the ID of the latest
        self._tabs: dict[str, str] = {}  # each tab's label, with its bar's ID
        with _open(f"{address}/_stcore/health") as answer:
            self._xsrf = SimpleCookie(answer.headers["Set-Cookie"])["_streamlit_xsrf"].value
        self._cookie = {"Cookie": f"_streamlit_xsrf={self._xsrf}"}
        self._socket = connect(
            f"{address.replace('http', 'ws', 1)}/_stcore/stream",
            subprotocols=["streamlit", self._xsrf],  # type: ignore[list-item]
            additional_headers=self._cookie,
            proxy=None,
            max_size=None,
            max_queue=None,
            ping_interval=None,
            open_timeout=_PATIENCE,
        )

    def leave(self) -> None:
        self._socket.close()

    # What the server sends

    def _receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(self._socket.recv(_PATIENCE))
        place = tuple(message.metadata.delta_path)
        if message.ref_hash:
            message = self._cached[message.ref_hash]
        elif message.metadata.cacheable:
            self._cached[message.hash] = message
        kind = message.WhichOneof("type")
        if kind == "new_session":  # it starts every run
            self._session = message.new_session.initialize.session_id
            self._has_started = self.is_running = True
            self.elements = {}
        elif kind == "navigation":
            self._page_name, self._page_hash = "", message.navigation.page_script_hash
        elif kind == "delta" and message.delta.HasField("new_element"):
            self.elements[place] = message.delta.new_element
        elif kind == "delta" and message.delta.add_block.HasField("tab_container"):
            self._tab_bar = message.delta.add_block.tab_container.id
        elif kind == "delta" and message.delta.add_block.HasField("tab"):
            self._tabs[message.delta.add_block.tab.label] = self._tab_bar
        elif kind == "script_finished" and message.script_finished == _WHOLE_RUN and self._has_started:
            self.is_running = False
        return message

    def wait_for(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._receive()

    def settle(self) -> None:
        self.wait_for(lambda: not self.is_running)

    def drawn(self, kind: str) -> list[Any]:
        return [getattr(each, kind) for each in self.elements.values() if each.WhichOneof("type") == kind]

    def component(self, name: str) -> Any:
        return next((each for each in self.drawn("bidi_component") if each.component_name == name), None)

    def data_of(self, name: str) -> dict[str, Any]:
        """What a component was sent, or nothing if it is not on the page."""
        component = self.component(name)
        return json.loads(component.json) if component else {}

    @property
    def text(self) -> str:
        return " ".join(each.body for kind in ("html", "markdown", "heading") for each in self.drawn(kind))

    # What a page sends

    def run(self, *changed: WidgetState) -> None:
        """Ask for a run, without waiting for it. A button's press is sent once, and other values every time."""
        uploaders = [each.id for each in self.drawn("file_uploader")]
        for key, state in list(self._states.items()):
            if state.HasField("file_uploader_state_value") and key not in uploaders:  # it has left the page
                del self._states[key]
        self._states |= {state.id: state for state in changed}
        message = BackMsg()
        asked = message.rerun_script
        asked.page_name, asked.page_script_hash = self._page_name, self._page_hash
        asked.context_info.url = self.address
        asked.cached_message_hashes.extend(self._cached)
        asked.widget_states.widgets.extend(self._states.values())
        self._states = {key: state for key, state in self._states.items() if not state.trigger_value}
        self._has_started, self.is_running = False, True
        self._socket.send(message.SerializeToString())

    def tell(self, name: str, **state: object) -> None:
        self.run(WidgetState(id=self.component(name).id, json_value=json.dumps(state)))

    def press(self, label: str) -> None:
        button = next(each for each in self.drawn("button") if each.label == label)
        self.run(WidgetState(id=button.id, trigger_value=True))

    def choose(self, start: str) -> None:
        """The segment or the tab whose label starts so."""
        for group in self.drawn("button_group"):
            if labels := [option.content for option in group.options if option.content.startswith(start)]:
                self.run(WidgetState(id=group.id, string_array_value=StringArray(data=labels)))
                return
        label = next(label for label in self._tabs if label.startswith(start))
        self.run(WidgetState(id=self._tabs[label], string_value=label))

    def upload(self, name: str, content: bytes) -> None:
        asked = BackMsg(file_urls_request=FileURLsRequest(request_id=name, file_names=[name], session_id=self._session))
        self._socket.send(asked.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        boundary = secrets.token_hex()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
        headers = self._cookie | {
            "X-Xsrftoken": self._xsrf,
            "Content-Type": f"multipart/form-data; boundary={boundary}",
        }
        _open(Request(self.address + urls.upload_url, body, headers, method="PUT")).close()
        file = UploadedFileInfo(name=name, size=len(content), file_id=urls.file_id, file_urls=urls)
        uploader = self.drawn("file_uploader")[0]
        self.run(WidgetState(id=uploader.id, file_uploader_state_value=FileUploaderState(uploaded_file_info=[file])))

    def arrive(self) -> None:
        """Load the page. The dashboard first asks which browser tab this is."""
        self.run()
        self.settle()
        if question := self.data_of("rarity_tab").get("question"):
            tab = {"token": secrets.token_hex(32), "original": "", "server": "", "work": False}
            self.tell("rarity_tab", tab=tab | {"load": "first", "arrival": "navigate", "question": question})
            self.settle()
