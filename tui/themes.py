"""The two themes, and how each status looks."""

from textual.theme import Theme


def _theme(name: str, *, muted: str, line: str, cursor: str, resting: str, mark: str, **colours: str) -> Theme:
    return Theme(
        name=name,
        dark=name == "dark",
        variables={
            "muted": muted,
            "line": line,
            "cursor": cursor,
            "resting": resting,
            "mark": mark,
            "scrollbar": line,
            "scrollbar-hover": muted,
            "scrollbar-active": colours["primary"],
            **dict.fromkeys((f"scrollbar-background{state}" for state in ("", "-hover", "-active")), "transparent"),
            "input-selection-background": f"{colours['primary']} 30%",
            "link-color": colours["primary"],
            "link-background-hover": "transparent",
        },
        **colours,  # type: ignore[arg-type]
    )


THEMES = (
    _theme(
        "dark",
        background="#14161e",
        surface="#1c1f2b",
        panel="#262a3a",
        foreground="#d9dcea",
        primary="#86aefc",
        secondary="#c4a7f5",
        accent="#f5c97b",
        warning="#f2a56b",
        success="#8fd6a0",
        error="#f58e98",
        muted="#8a91ab",
        line="#383e55",
        cursor="#2a3350",
        resting="#1f2332",
        mark="#f5c97b",
    ),
    _theme(
        "light",
        background="#fbfaf6",
        surface="#f2f0e9",
        panel="#e6e3d8",
        foreground="#26283a",
        primary="#2a5bc0",
        secondary="#7a45b8",
        accent="#9c5f00",
        warning="#b0480c",
        success="#23763f",
        error="#bd2f44",
        muted="#686b7e",
        line="#cbc8bd",
        cursor="#dde6fa",
        resting="#efede5",
        mark="#b04a00",
    ),
)

# Each status has a sign as well as a colour, so that it shows without colour too.
STATUS_LOOKS = {
    "new": (" ", "muted"),
    "later": ("◇", "accent"),
    "queued": ("●", "primary"),
    "reading": ("◐", "secondary"),
    "read": ("✓", "success"),
    "dismissed": ("✗", "error"),
}
DERIVED = "≈"
