"""The date as an arena sees it, and whether it believes the system clock.

Downtime and a wrong clock look alike: the time has jumped. So after any jump the arena plays on
by the new time, but does nothing that cannot be undone until that time has run steadily a while.
"""

import math
from typing import NamedTuple

PATIENCE = 600  # Seconds: the least that counts as a jump, and how long the new time must last.


class Watch(NamedTuple):
    """The last reading of the clock. Stored, so that it holds across workers and restarts."""

    seen: float
    jump: float = 0.0  # How far the clock is ahead of the last time that was believed.
    doubted_since: float | None = None

    @classmethod
    def first(cls, now: float) -> "Watch":
        """Return a new arena's watch, which has no earlier time to go by."""
        return cls(now, math.inf, now)

    def read(self, now: float) -> "Watch":
        """Return the watch after the clock has been seen to say `now`."""
        if abs(now - self.seen) > PATIENCE:
            jump = self.jump + now - self.seen
            return Watch(now, jump, now) if abs(jump) > PATIENCE else Watch(now)
        if self.doubted_since is None or now - self.doubted_since >= PATIENCE:
            return Watch(now)
        return self._replace(seen=now)

    @property
    def believed(self) -> bool:
        return self.doubted_since is None

    @property
    def never_believed(self) -> bool:
        return self.jump == math.inf

    @property
    def latest(self) -> float:
        """The later of the clock's time and the time that it would be without the jump."""
        return self.seen - min(self.jump, 0.0)


class Calendar(NamedTuple):
    today: str
    closed: str  # The latest day whose answers are open.
    watch: Watch
    resets_at: float
    valid_until: float

    @property
    def seconds_left(self) -> int:
        return max(0, round(self.resets_at - self.watch.latest))

    def time_to_record(self, now: float, started_at: float | None = None) -> float:
        """Return the time to record, leaving out a jump of the clock in the middle of the run."""
        jump = self.watch.jump
        began_before = started_at is not None and started_at <= now - jump
        return now - jump if jump < 0 or began_before else now
