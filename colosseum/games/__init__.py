"""Pure rules: no Flask, SQL, clock or global random."""
