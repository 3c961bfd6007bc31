"""Labelled invites: reading a list of team names, and making, listing and revoking their codes."""

import csv
import io
import re
import secrets
from collections import Counter

from colosseum.errors import Refusal, quoted
from colosseum.services.accounts import keys, names
from colosseum.services.admin.operator import Operator
from colosseum.services.evaluations import events
from colosseum.store import invites
from colosseum.text import one_line

MOST_NAMES, LONGEST_NAME = 5000, 100
_HEADINGS = (  # The likeliest first.
    r"(team|group|entrant)s?( ?names?)?|队名|(团队|队伍|小组)(名称?)?",
    r"(full |student |player )?names?|labels?|students?|players?|姓名|名称|名字",
)
_TITLE_ROWS = 10

Table = list[list[str]]


def read_names(text: str, column: str | None = None) -> list[str]:
    """Return the names in a list or a spreadsheet's export, or refuse where that is unclear."""
    tables = [_table(text, delimiter) for delimiter in "\t;,"]
    found = _under_heading(tables, column) or _only_column(tables, column)
    if not 0 < len(found) <= MOST_NAMES:
        raise _bad(f"it has {len(found)} names, and takes 1 to {MOST_NAMES:,}")
    if long := next((name for name in found if len(name) > LONGEST_NAME), None):
        raise _bad(f"{quoted(long)} is over {LONGEST_NAME} characters")
    ((commonest, count),) = Counter(map(names.name_key, found)).most_common(1)
    if count > 1:
        raise _bad(f"{quoted(commonest)} is in it {count} times")
    return found


def invite(operator: Operator, labels: list[str | None], uses: int, event: str | None) -> list[str]:
    """Make an invite for each label, and return the codes, which are not stored."""
    codes = [secrets.token_hex(8) for _ in labels]
    with operator.arena.database.write() as sql:
        event_id = events.find(operator.arena, event).id if event else None
        taken = {
            names.name_key(i.label or "")
            for i, *_ in invites.every(sql)
            if i.event_id == event_id and not i.revoked
        }
        if twice := next((each for each in labels if each and names.name_key(each) in taken), None):
            raise Refusal("name_taken", f"{quoted(twice)} has an invite. Revoke that one first.")
        for code, label in zip(codes, labels, strict=True):
            invites.add(sql, keys.digest(code), uses, label=label, event_id=event_id)
        operator.record(sql, "issued", "invites", f"{len(codes)}, each for {uses}")
    return codes


def revoke(operator: Operator, label_or_code: str, event: str | None) -> int:
    """Revoke the invites of that label, code or listed id, and return how many there were."""
    wanted = names.name_key(label_or_code)
    with operator.arena.database.write() as sql:
        only = events.find(operator.arena, event).id if event else None
        found = [
            each
            for each, *_ in invites.every(sql)
            if not each.revoked and only in (None, each.event_id)
            if each.code_hash == keys.invite_digest(wanted)
            or (wanted and wanted in (names.name_key(each.label or ""), short_id(each.code_hash)))
        ]
        if not found:
            message = f"No invite is {quoted(label_or_code)}. `colosseum invite list` shows them."
            raise Refusal("unknown_invite", message, 404)
        for each in found:
            invites.revoke(sql, each.code_hash)
            operator.record(sql, "revoked", f"invite {short_id(each.code_hash)}", each.label or "")
    return len(found)


def short_id(code_hash: bytes) -> str:
    return code_hash[:4].hex()


def _table(text: str, delimiter: str) -> Table:
    try:
        rows = list(
            csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error as error:
        raise _bad(str(error)) from None
    tidy = (
        [one_line(cell) for cell in row]
        for row in rows
        if not "".join(row).lower().startswith("sep=")
    )
    return [row for row in tidy if any(row)]


def _under_heading(tables: list[Table], column: str | None) -> list[str] | None:
    for heading in [re.escape(one_line(column))] if column else _HEADINGS:
        for table in sorted(
            tables, key=lambda table: -max(map(len, table[:_TITLE_ROWS]), default=0)
        ):
            for number, row in enumerate(table[:_TITLE_ROWS]):
                for index, cell in enumerate(row):
                    if re.fullmatch(heading, cell.replace("_", " ").strip(" :*"), re.IGNORECASE):
                        return [r[index] for r in table[number + 1 :] if r[index:] and r[index]]
    return None


def _only_column(tables: list[Table], column: str | None) -> list[str]:
    """Return a list with no heading. Its names may hold commas, unless every line does."""
    if column:
        raise _bad(f"it has no column {quoted(column)}")
    for table in tables:
        filled = [[cell for cell in row if cell] for row in table]
        if filled and all(len(row) > 1 for row in filled[-2:]):
            raise _bad("it has several columns. Give them headings, and name one with --column")
        if filled and all(len(row) > 1 for row in table):
            return [row[0] for row in filled]
    return [" ".join(row) for row in tables[0]]


def _bad(cause: str) -> Refusal:
    return Refusal("invalid_roster", f"That list cannot be used: {cause}.")
