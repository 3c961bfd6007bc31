import pytest
from playwright.sync_api import sync_playwright

from tests.support.client import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page as a new visitor. Any console error, such as a CSP violation, fails the test."""
    contexts, errors = [], []

    def open_page(url, phone=False, greeted=True, offline_ok=False, **options):
        def note(message):
            if message.type == "error" and not (offline_ok and "net::ERR" in message.text):
                errors.append(message.text)

        context = chromium.new_context(**(PHONE if phone else {}) | options)
        contexts.append(context)
        context.set_default_timeout(10_000)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        if greeted:
            context.add_init_script("if (location.host) localStorage.sokoban = 'seen'")
        page = context.new_page()
        response = page.goto(url)
        assert response.headers["content-security-policy"].startswith("default-src 'self';")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
