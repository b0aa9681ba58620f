"""A work's language: as CSL's code, which is what is stored, and as LaTeX's babel names it."""

# The code, babel's name, and then other tools' names.
_LANGUAGES = [
    line.split()
    for line in """en english eng, en-US american usenglish, en-GB british ukenglish, de ngerman german ger deu deutsch,
    de-DE ngerman, fr french fre fra français, es spanish spa español, it italian ita, pt portuguese por portuges,
    pt-BR brazilian brazil, nl dutch dut nld, sv swedish swe, da danish dan, nb norsk norwegian nor, fi finnish fin,
    pl polish pol, cs czech cze ces, hu magyar hungarian hun, ru russian rus, uk ukrainian ukr, el greek gre ell,
    tr turkish tur, la latin lat, ja japanese jpn, zh chinese chi zho, ko korean kor, ar arabic ara,
    fa farsi persian per fas, he hebrew heb, hi hindi hin""".split(",")
]
_CODES = {name.lower(): names[0] for names in reversed(_LANGUAGES) for name in names}
_BABEL = {names[0]: names[1] for names in _LANGUAGES}


def language_code(name: str) -> str:
    """ "de" for "ngerman", "German" or "ger". One that is not known stays as it is."""
    return _CODES.get(name.lower().replace("_", "-"), name)


def babel_name(code: str) -> str | None:
    return _BABEL.get(code) or _BABEL.get(code.partition("-")[0])
