import re

import pytest

from colosseum.config import Settings, read_settings, variable
from colosseum.errors import Refusal
from tests.support.client import ROOT


def test_every_setting_is_documented_and_no_other():
    table = re.findall(
        r"^\| `(COLOSSEUM_\w+)`", (ROOT / "docs/operating.md").read_text(), re.MULTILINE
    )
    assert sorted(table) == sorted(map(variable, Settings.model_fields))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("timezone", "Mars/Olympus"),
        ("timezone", "../etc"),
        ("timezone", "Asia"),
        ("public_url", "arena.example.com"),
        ("public_url", "https://example.com/arena"),
        ("proxy_hops", "-1"),
        ("move_interval", "nan"),
        ("rate_limits", "maybe"),
        ("registration", "ajar"),
        ("site_name", "x" * 41),
    ],
)
def test_a_bad_setting_is_named_with_a_hint(name, value):
    with pytest.raises(Refusal, match=f"{variable(name)} is .* It must be"):
        read_settings({variable(name): value})


def test_settings_as_people_type_them(caplog):
    typed = {"RATE_LIMITS": " OFF", "REGISTRATION": "Invite", "PUBLIC_URL": "HTTPS://A.example/"}
    typed |= {"TIMEZONE": "europe/paris", "PROXY_HOPS": "", "PROXY_HOP": "1"}
    settings = read_settings({f"COLOSSEUM_{name}": value for name, value in typed.items()})
    assert (settings.rate_limits, settings.registration) == (False, "invite")
    assert (settings.public_url, settings.timezone.key) == ("https://a.example", "Europe/Paris")
    assert "Did you mean COLOSSEUM_PROXY_HOPS?" in caplog.text


def test_the_sites_name_is_a_setting(make_arena):
    assert "Ludus &lt;3</a>" in make_arena(site_name="Ludus <3").get("/").text
