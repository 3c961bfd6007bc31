"""Where each provider is, and which key may be sent there."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from colosseum.errors import Refusal

DEFAULT = "openai"


class Provider(NamedTuple):
    address: str
    key_variables: tuple[str, ...] = ()
    address_variable: str = ""
    key_follows: bool = False  # Its variable is the usual place for any such server's key.

    @property
    def set_address(self) -> str:
        """The address that the environment gives it, or an empty string."""
        return os.environ.get(self.address_variable, "").strip()


_OPENAI = Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL", True)
PROVIDERS = {
    DEFAULT: _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": Provider(
        "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
    ),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "deepseek": Provider("https://api.deepseek.com", ("DEEPSEEK_API_KEY",)),
    "ollama": Provider("http://localhost:11434/v1"),
    "vllm": Provider("http://localhost:8000/v1", ("VLLM_API_KEY",), key_follows=True),
    "llama.cpp": Provider("http://localhost:8080/v1", ("LLAMA_API_KEY",), key_follows=True),
}


class Key(NamedTuple):
    secret: str = ""
    advice: str = "Name the variable that holds its key with --api-key-env."  # If it is refused.

    def redact(self, text: str) -> str:
        """Return the text without the key."""
        # A placeholder such as "x" or "ollama" is no secret, and could match ordinary words.
        return text.replace(self.secret, "[key]") if len(self.secret) >= 8 else text


def host_of(address: str) -> str | None:
    """Return the name of the hosted provider at this address, if it is one."""
    hosted = (name for name, each in PROVIDERS.items() if each.address.startswith("https:"))
    return next((n for n in hosted if _origin(PROVIDERS[n].address) == _origin(address)), None)


def find_key(name: str | None, base_url: str | None, is_typed: bool, variable: str | None) -> Key:
    """Return the key that was given for this address, or refuse if one is needed and none was.

    `is_typed` says that the address is on this command line, and `variable` is the user's choice.
    """
    provider = PROVIDERS[name or DEFAULT]
    address = base_url or provider.address
    key = _read(variable) if variable else _usual_key(provider, address, is_typed)
    if not key.secret and (variable or host_of(address)):
        raise Refusal("no_key", f"There is no key for {address}. {key.advice}")
    return key


def _usual_key(provider: Provider, address: str, is_typed: bool) -> Key:
    """Return the key in the provider's own variable, unless that is meant for another host."""
    if not provider.key_variables:
        return Key()
    variable = next(filter(os.environ.get, provider.key_variables), provider.key_variables[0])
    home = provider.set_address or provider.address
    follows = provider.key_follows and (is_typed or not provider.set_address)
    if follows or _origin(address) == _origin(home):
        return _read(variable)
    advice = f"{variable} is for {home}, so it was not sent. To send it: --api-key-env {variable}."
    return Key(advice=advice)


def _read(variable: str) -> Key:
    secret = os.environ.get(variable, "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise Refusal("no_key", f"{variable} holds a character that no key has. Copy it again.")
    return Key(secret, f"Check {variable}." if secret else f"Set {variable}.")


def _origin(address: str) -> tuple[str, str]:
    try:
        parts = urlsplit(address.lower())
    except ValueError:  # A variable can hold anything.
        return "", address
    return parts.scheme, parts.netloc
