"""What `rarity serve` tells the user. Streamlit and the network interfaces are mocks, so no server starts."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from rarity_core import startup
from rarity_core.cli import addresses

INTERFACES = {
    "loopback": ["127.0.0.1", "::1"],
    "wifi": ["192.0.2.7", "2001:db8::7", "fe80::1%wifi"],
    "unplugged": ["192.0.2.8"],
    "unconfigured": ["169.254.3.3"],
}


@pytest.fixture(autouse=True)
def streamlit_flags(monkeypatch):
    flags = []
    monkeypatch.setattr("streamlit.web.cli.main", flags.extend)
    monkeypatch.setattr(startup, "workers", None)
    return flags


def mock_network(monkeypatch, interfaces):
    def entry(address):
        return SimpleNamespace(address=address, family=socket.AF_INET6 if ":" in address else socket.AF_INET)

    entries = {name: [entry(address) for address in interfaces[name]] for name in interfaces}
    statuses = {name: SimpleNamespace(isup=name != "unplugged") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
    monkeypatch.setattr(addresses, "_try_to_bind", lambda host, port: None)


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("127.0.0.1", ["http://127.0.0.1:8501"]),
        ("0.0.0.0", ["http://localhost:8501", "http://192.0.2.7:8501"]),
        ("::", ["http://localhost:8501", "http://[2001:db8::7]:8501"]),
    ],
)
def test_it_prints_the_addresses_that_work(rarity, monkeypatch, host, expected):
    mock_network(monkeypatch, INTERFACES)
    status, out, _ = rarity("serve", "--host", host)
    assert status == 0 and [word for word in out.split() if word.startswith("http")] == expected


def test_it_says_when_there_is_no_network(rarity, monkeypatch):
    mock_network(monkeypatch, {"loopback": ["127.0.0.1"]})
    assert "no network address" in rarity("serve", "--host", "0.0.0.0")[1]


def test_a_port_in_use_is_passed_over_or_refused(rarity, monkeypatch, streamlit_flags):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        status, _, error = rarity("serve", "--port", taken)
        assert status == 2 and f"port {taken}" in error
        monkeypatch.setattr(addresses, "USUAL_PORTS", range(taken, taken + 50))
        port = rarity("serve")[1].splitlines()[0].rpartition(":")[2]
    assert int(port) > taken and f"--server.port={port}" in streamlit_flags


def test_jobs_sets_the_shared_workers(rarity, monkeypatch):
    mock_network(monkeypatch, INTERFACES)
    assert rarity("serve", "--jobs", 3)[0] == 0 and startup.workers.count == 3
    assert rarity("serve", "--jobs", -1)[0] == 0
    assert rarity("serve", "--jobs", 0)[0] == 2
