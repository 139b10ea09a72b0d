"""A page that Chromium takes for one from the internet, though it is served on loopback."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import start_browser
from harness import SOURCE

CONNECT = """const [url, done] = arguments;
import("/ooze.js").then(({connect}) => connect({url, reconnect: false}))
    .then(() => done("connected"), (error) => done(error.message));"""


@pytest.fixture
def site():
    files = functools.partial(SimpleHTTPRequestHandler, directory=SOURCE / "client/web")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_public_page_that_chromium_blocks_is_told_of_the_policy(web, site):
    origin = f"http://{site}"
    web.start(origin)
    with start_browser(f"--ip-address-space-overrides={site}=public") as browser:
        if int(browser.capabilities["browserVersion"].split(".")[0]) < 147:
            pytest.fail("this needs Chromium 147 or later; upgrade the package chromium")

        def connect_with(setting):
            permission = {"permission": {"name": "loopback-network"}, "origin": origin}
            browser.execute_cdp_cmd("Browser.setPermission", permission | {"setting": setting})
            browser.get(origin)
            return browser.execute_async_script(CONNECT, f"ws://127.0.0.1:{web.port}/")

        assert "LocalNetworkAccessAllowedForUrls" in connect_with("denied")
        assert connect_with("granted") == "connected"
