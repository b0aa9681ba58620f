"""Where a paper can stand with its reader."""

STATUSES = ("new", "later", "queued", "reading", "read", "dismissed")
IN_QUEUE = ("queued", "reading")
