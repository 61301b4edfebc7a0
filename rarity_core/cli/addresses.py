"""Where the dashboard can be reached. Nothing here contacts another machine."""

import ipaddress
import os
import socket

import psutil

from rarity_core.messages import InputError, quoted

EVERY_INTERFACE = ("0.0.0.0", "::")
USUAL_PORTS = range(8501, 8601)


def free_port(host: str, wanted: int | None) -> int:
    """The wanted port, or else the first of the usual ones that is free."""
    ports = USUAL_PORTS if wanted is None else [wanted]
    for port in ports:
        try:
            _try_to_bind(host, port)
        except OSError as error:
            cause = error.strerror
        else:
            return port
    raise InputError(
        f"The dashboard cannot listen on {quoted(host)}, port {ports[0]}: {cause}. Choose another port or address.",
        "--port N, or --host ADDR",
    )


def own_name(host: str) -> str:
    """What a browser on this machine calls the server."""
    return "localhost" if host in EVERY_INTERFACE else host


def welcome(host: str, port: int) -> str:
    lines = [f"Rarity Lab is starting at {_url(own_name(host), port)}"]
    if host in EVERY_INTERFACE:
        addresses = _network_addresses(_family(host))
        if addresses:
            lines.append("On other machines in your network, open:")
            lines.extend(f"    {_url(address, port)}  ({interface})" for address, interface in addresses.items())
            lines.append("There is no login. Anyone who can reach this machine can open the dashboard.")
        else:
            lines.append("This machine has no network address, so other machines cannot reach it yet.")
    lines.append("Press Ctrl+C to stop it.")
    return "\n".join(lines)


def _network_addresses(family: socket.AddressFamily) -> dict[str, str]:
    """Each address that another machine can use, with the name of its network interface."""
    switched_off = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    found = {}
    for interface, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family != family or interface in switched_off:
                continue
            address = ipaddress.ip_address(entry.address)
            if not (address.is_loopback or address.is_link_local):
                found[entry.address] = interface
    return found


def _try_to_bind(host: str, port: int) -> None:
    with socket.socket(_family(host)) as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # the port of a server that has just stopped
        probe.bind((host, port))


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _url(host: str, port: int) -> str:
    if _family(host) == socket.AF_INET6:
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"
