"""The manual's server for a department: behind nginx, with HTTPS, under a path and with a token."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from rarity_core.paths import APP_ROOT
from scripts.browser import arrive, free_port, new_visitor, server, wait_until_listening
from tests.browser.actions import go_to, reload, upload

MANUAL = (APP_ROOT / "docs" / "serving.md").read_text("utf-8")
AROUND_THE_LOCATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location}
    }}
}}
"""
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"


@pytest.fixture
def public_url(tmp_path):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This test needs nginx and openssl on the PATH.")
    subprocess.run(["openssl", *CERTIFICATE.split()], cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    url = f"https://127.0.0.1:{port}/rarity"
    with server("--token", "s3cret", "--public-url", url) as inner:
        location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1].replace("http://127.0.0.1:8501", inner)
        (tmp_path / "nginx.conf").write_text(AROUND_THE_LOCATION.format(port=port, location=location))
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", tmp_path / "errors.log"]) as proxy:
            try:
                wait_until_listening(proxy, port)
                yield url
            finally:
                proxy.terminate()


@pytest.mark.thorough
def test_the_token_an_upload_a_download_and_a_reload_pass_through_nginx(browser, public_url):
    with new_visitor(browser, any_certificate=True) as tabs:
        page = tabs.new_page()
        page.goto(f"{public_url}/?sample=heart_scored&threshold=0.5")
        page.get_by_label("Link or token").fill("s3cret")
        page.get_by_role("button", name="Open").click()
        arrive(page)
        assert "sample=heart_scored" in page.url and "s3cret" not in page.url
        assert next(cookie for cookie in tabs.cookies() if cookie["name"].startswith("rarity-"))["secure"]

        go_to(page, "Report")
        with page.expect_download() as download:
            page.get_by_role("button", name="Tables (XLSX)").click()
        assert download.value.path().read_bytes().startswith(b"PK")
        assert download.value.url.startswith(public_url)
        with new_visitor(browser, any_certificate=True) as stranger:
            assert stranger.request.get(download.value.url).status == 403

        go_to(page, "Data")
        rows = "".join(f"{int(row % 7 == 0)},{row / 100_001}\n" for row in range(100_000))  # past nginx's usual 1 MB
        upload(page, "large.csv", f"label,score\n{rows}")
        expect(page.get_by_text("100,000 rows").first).to_be_visible()
        reload(page)
        expect(page.get_by_text("100,000 rows").first).to_be_visible()
        assert page.url == f"{public_url}/data"

        page.goto(f"{public_url}?token=s3cret")  # without the slash
        arrive(page)
