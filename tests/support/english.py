"""Finding English that a Chinese reader would meet: in HTML, in templates and in refusals."""

import ast
import re
from html.parser import HTMLParser

from jinja2 import nodes

# What Chinese writes in Latin letters too.
PROPER_NAMES = {
    *("Agent", "Colosseum", "English", "AI", "API", "MCP", "REST", "HTTP", "OpenAPI", "README"),
    *("JSON", "CSV", "HTML", "Markdown", "GIF", "PNG", "SVG", "Atom", "KB", "Cookie", "token"),
    *("GitHub", "Python", "curl", "Claude", "Code", "Cursor", "Codex", "ChatGPT", "Gemini", "VS"),
    *("OpenAI", "HTTPS", "Streamable", "JavaScript", "bash", "zsh", "sh", "Shift", "WASD"),
    *("II", "III", "IV", "VI", "VII", "VIII"),
}
_KEPT = {"bdi", "code", "kbd", "pre", "script", "style", "textarea"}
_VOID = {"br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
_SPOKEN = {"title", "alt", "placeholder", "label", "aria-label", "aria-valuetext", "hx-confirm"}
_SPOKEN_METAS = {"description", "og:title", "og:description", "og:image:alt"}
_QUOTED = re.compile(r"“[\w-]+”|(?<!\w)'[^']*'(?!\w)|\{\w+\}", re.ASCII)
_CODE = re.compile(r"[\d/_=]|\w[.:]\w|%\w")  # In an address, a file's name, an id or a format.
_SENTENCE = re.compile(r"\b[A-Z][a-z]+\b|[a-z]{2} [a-z]{2}")
_CODE_MACROS = {"shell"}  # Each puts its body in a <pre>.
_GETTEXT = {"_", "gettext", "ngettext", "pgettext", "npgettext"}


def english_words(text, allowed=()):
    """The words in Latin letters, but for proper names, code and a quoted argument or value."""
    pieces = re.findall(r"[!-~]+", _QUOTED.sub(" ", text))
    prose = " ".join(piece for piece in pieces if not _CODE.search(piece))
    return set(re.findall(r"[A-Za-z]{2,}", prose)) - PROPER_NAMES - set(allowed)


class _Reader(HTMLParser):
    """Collects what a page says, outside the elements that are marked to stay as they are."""

    def __init__(self):
        super().__init__()
        self.said, self.open = [], [("", False)]

    def handle_starttag(self, tag, attrs):
        given = {name: value or "" for name, value in attrs}
        is_marked = given.get("translate") == "no" or (given.get("lang") == "en" and tag != "html")
        is_kept = is_marked or (self.open[-1][1] and given.get("lang", "en") == "en")
        if not is_kept:
            self.said += [value for name, value in given.items() if _is_spoken(name, given)]
        if tag not in _VOID:
            self.open.append((tag, is_kept or tag in _KEPT))

    def handle_endtag(self, tag):
        if any(name == tag for name, _ in self.open):
            while self.open.pop()[0] != tag:
                pass

    def handle_data(self, data):
        if not self.open[-1][1]:
            self.said.append(data)


def _is_spoken(name, attributes):
    if name == "content":
        return (attributes.get("name") or attributes.get("property")) in _SPOKEN_METAS
    # Scripts take their texts from data- attributes, which hold keywords as well.
    return name in _SPOKEN or (name.startswith("data-") and _SENTENCE.search(attributes[name]))


def in_html(html, allowed=()):
    """Each text or spoken attribute that has English in it."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return {" ".join(text.split()) for text in reader.said if english_words(text, allowed)}


def in_template(environment, source):
    """The template's literal English outside gettext: in its HTML, or capitalised in its code."""
    tree = environment.parse(source)
    handed_on = {text for text in _constants(tree) if re.match(r"[A-Z][a-z]+\b(?!-)", text)}
    return in_html("".join(map(_written, _outputs(tree)))) | set(filter(english_words, handed_on))


def _outputs(node):
    if isinstance(node, nodes.Output):
        yield from node.nodes
    elif not (isinstance(node, nodes.CallBlock) and _macro_name(node.call) in _CODE_MACROS):
        for child in node.iter_child_nodes():
            yield from _outputs(child)


def _macro_name(call):
    return getattr(call.node, "attr", None) or call.node.name


def _written(node):
    """What a part of a template writes out whatever its values, with both sides of a choice."""
    match node:
        case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
            return text
        case nodes.CondExpr():
            return f"{_written(node.expr1)} {_written(node.expr2)}"
        case nodes.Or() | nodes.Add() | nodes.Concat():
            return "".join(map(_written, node.iter_child_nodes()))
        case nodes.Filter(name="format" | "safe"):
            return _written(node.node)
    return "…"


def _constants(node):
    if isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield node.value
    is_gettext = isinstance(node, nodes.Call) and getattr(node.node, "name", None) in _GETTEXT
    for child in node.iter_child_nodes():
        if not (is_gettext and isinstance(child, nodes.Const)):
            yield from _constants(child)


def plain_refusals(sources):
    """The file, code and text of each refusal that has words which are no phrase."""
    trees = {path: ast.parse(source) for path, source in sources.items()}
    calls = {}
    for path, tree in trees.items():
        for statement in tree.body:
            for node in ast.walk(statement):
                if isinstance(node, ast.Call):
                    calls.setdefault(_callee(node), []).append((node, path, statement))

    def plain(node, path, scope, seen=()):
        """Follows a name to what it was assigned, and a parameter to the function's callers."""
        if node in seen:
            return
        leads = []
        if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp):
            if isinstance(node, ast.BinOp | ast.JoinedStr) or english_words(str(node.value)):
                yield ast.unparse(node)
        elif isinstance(node, ast.IfExp):
            leads = [(each, path, scope) for each in (node.body, node.orelse)]
        elif isinstance(node, ast.Call) and _callee(node) == "sentences":
            leads = [(each, path, scope) for each in node.args]
        elif isinstance(node, ast.Starred):
            leads = [(node.value, path, scope)]
        elif isinstance(node, ast.Name):
            found = _assigned(node.id, ast.walk(scope)) or _assigned(node.id, trees[path].body)
            leads = [(each, path, scope) for each in found]
            for call, *place in calls.get(getattr(scope, "name", None), ()):
                leads += [(each, *place) for each in _passed(node.id, scope, call)]
        for lead in leads:
            yield from plain(*lead, (*seen, node))

    return {
        (path, getattr(call.args[0], "value", None), text)
        for call, path, scope in calls.get("Refusal", []) + calls.get("try_later", [])
        for text in plain(call.args[1], path, scope)
        if path != "errors.py"  # `try_later` passes on what its callers gave.
    }


def _callee(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _assigned(name, statements):
    return [
        each.value if isinstance(each, ast.Assign) else ast.BinOp(each.target, each.op, each.value)
        for each in statements
        if isinstance(each, ast.Assign | ast.AugAssign)
        and name in map(ast.unparse, getattr(each, "targets", None) or [each.target])
    ]


def _passed(name, function, call):
    """What a call gives for that parameter of the function."""
    if not isinstance(function, ast.FunctionDef):
        return []
    names = [parameter.arg for parameter in function.args.args]
    if function.args.vararg and function.args.vararg.arg == name:
        return call.args[len(names) :]
    given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
    return [given[name]] if name in given else []
