from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from harness import ROOT
from run_examples import USUAL_URL, code_in


def test_the_manuals_browser_example_works_from_an_origin_of_its_own(server, chromium, tmp_path):
    example = code_in(ROOT / "docs/reference/clients.md", "html").replace(USUAL_URL, server.url)
    (tmp_path / "index.html").write_text(example)
    server.sign_up("ada")
    server.call_as("ada", "/2/tweets", {"text": "before"})
    server.settle()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        with chromium.new_context() as context:
            page = context.new_page()
            page.on("dialog", lambda prompt: prompt.accept(server.token("ada")))
            page.goto(f"http://127.0.0.1:{site.server_port}")
            expect(page.get_by_role("listitem")).to_have_text(["before"])
            server.call_as("ada", "/2/tweets", {"text": "<b>after</b>"})
            expect(page.get_by_role("listitem")).to_have_text(["<b>after</b>", "before"])
        site.shutdown()
