"""Running an arena: opening, checking, moderating and tidying it."""
