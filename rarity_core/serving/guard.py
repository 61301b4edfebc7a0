"""The middleware that every request passes first: pages, sockets, uploads, media and downloads alike."""

from pathlib import Path
from urllib.parse import parse_qs, quote, urlencode

import jinja2
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from rarity_core import container
from rarity_core.serving.access import Access, is_loopback, ticket_for

_PAGE = jinja2.Template(Path(__file__).with_name("refusal.html").read_text(encoding="utf-8"), autoescape=True)
_ADDED_BY_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_ON_EVERY_RESPONSE = {"Content-Security-Policy": "frame-ancestors 'self'", "Referrer-Policy": "same-origin"}
_NOT_KEPT = {"Cache-Control": "no-store"}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access
        self.cookie = f"rarity-{access.port}"  # a host's ports share their cookies
        self._arriving = 0  # the bytes of the uploads that are under way

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _ON_EVERY_RESPONSE.items():
                    MutableHeaders(scope=message).append(name, value)
            await send(message)

        request = HTTPConnection(scope)
        answer = self._own_answer(request)
        if answer is None:
            # It has been checked. To check it again, Streamlit would ask an outside host for this machine's address.
            del MutableHeaders(scope=scope)["origin"]
            self._arriving += _size_of(request)
            try:
                await self.app(scope, receive, send_with_headers)
            finally:
                self._arriving -= _size_of(request)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await answer(scope, receive, send_with_headers)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """None if the request may pass."""
        if not self._is_rightly_addressed(request):
            return _refusal("address")
        has_ticket = self.access.admits(request.cookies.get(self.cookie, ""))
        typed = request.query_params.get("token")
        if typed is not None:
            if has_ticket or self.access.admits(ticket_for(_token_in(typed))):
                return self._admission(request)
            return _refusal("wrong token", request)
        if not has_ticket and "/_stcore/" in request.scope["path"]:
            # A tab that was open before a restart shows this text. For a 403 it would show advice on CORS.
            return JSONResponse("Rarity Lab needs its link. Reload this page.", 401, _NOT_KEPT)
        if not has_ticket:
            return _refusal("no token", request)
        if self._is_too_large(request):
            return PlainTextResponse("The server has too little memory left for this file.", 413)
        return None

    def _is_too_large(self, request: HTTPConnection) -> bool:
        """Streamlit holds an upload twice before any page can refuse it."""
        size = _size_of(request)
        return size > 0 and 2 * (size + self._arriving) > container.memory_left()

    def _is_rightly_addressed(self, request: HTTPConnection) -> bool:
        is_from_afar = request.client is not None and not is_loopback(request.client.host)
        is_forwarded = any(name in request.headers for name in _ADDED_BY_A_PROXY)
        if (is_from_afar or is_forwarded) and not self.access.is_shared:
            return False
        authority = request.headers.get("host", "")
        origin = request.headers.get("origin")
        return self.access.answers_to(authority) and (origin is None or self.access.is_own_page(origin, authority))

    def _admission(self, request: HTTPConnection) -> Response:
        """It moves the token from the address to a cookie. The new address is relative, so it holds behind a proxy."""
        page = quote(request.scope["path"].rpartition("/")[2])
        query = urlencode(_other_parameters(request))
        response = RedirectResponse(f"./{page}?{query}" if query else f"./{page}", 303, _NOT_KEPT)
        if self.access.token:
            is_public = f"{self.access.public_url}/".startswith(f"https://{request.headers['host']}/")
            is_encrypted = is_public or request.scope["scheme"] == "https"
            path = self.access.path or "/"
            response.set_cookie(self.cookie, self.access.ticket, path=path, secure=is_encrypted, httponly=True)
        return response


def _size_of(request: HTTPConnection) -> int:
    return int(request.headers.get("content-length", 0))


def _token_in(typed: str) -> str:
    """A visitor may paste the whole link."""
    in_a_link = parse_qs(typed.partition("?")[2]).get("token")
    return (in_a_link[0] if in_a_link else typed).strip()


def _other_parameters(request: HTTPConnection) -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.query_params.multi_items() if name != "token"]


def _refusal(cause: str, request: HTTPConnection | None = None) -> Response:
    """Its form keeps the rest of the address, so that a shared link still leads to its view."""
    return HTMLResponse(_PAGE.render(cause=cause, kept=_other_parameters(request) if request else []), 403, _NOT_KEPT)
