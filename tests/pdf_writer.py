"""Writes small PDFs that are laid out as papers are."""

import textwrap
import zlib

_TOP, _LEFT = 740, 72
_BOLD = "<</Type/Font/Subtype/Type1/BaseFont/Courier-Bold/Encoding<</Differences[127/uni200B]>>>>"
BODY = "We describe the apparatus in this section and then report what it measured over one long winter. " * 6


def _string(text):
    return "(" + text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") + ")"


def paragraph(text, size=10):
    """Lines for `pdf`. In a line, [[these words]] are highlighted."""
    return [(size, line) for line in textwrap.wrap(text, 780 // size, break_on_hyphens=False)]


def _shown(text, size, *, is_bold):
    first, *rest = text.replace("\u200b", "\x7f").split("**")
    return f"/{'B' if is_bold else 'F'} {size} Tf {_string(first)} Tj /F {size} Tf {_string(''.join(rest))} Tj"


def _page(lines):
    """A page's drawing, and the corners of its highlights. The type is Courier, whose letters are 0.6 wide."""
    drawn, marks, y = [], [], _TOP
    for size, text in lines:
        y -= size * 1.25
        if "[[" in text:
            left, right = (_LEFT + 0.6 * size * at for at in (text.index("[["), text.index("]]") - 2))
            marks.append((left, y - 0.25 * size, right, y + 0.8 * size))
        before, _, rest = text.replace("[[", "").replace("]]", "").partition("{{")
        hidden, _, after = rest.partition("}}")
        drawn.append(f"BT {_LEFT} {y} Td {_shown(before, size, is_bold='**' in text)} ET")
        if hidden:
            x = _LEFT + 0.6 * size * len(before)
            drawn.append(f"BT 1 g /F 9 Tf {_LEFT + 10} {y + 4} Td {_string(f' {hidden} ')} Tj ET")
            drawn.append(f"BT 0 g {x} {y} Td {_shown(after, size, is_bold='**' in after)} ET")
    return "\n".join(drawn), marks


def pdf(pages, *, comment="", encrypted=False):
    """`pages` holds each page's lines, as (size, text).

    In a line, {{these words}} are white and use no room, and all that stands before ** is bold.
    """
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    kids = []
    for lines in pages:
        drawing, marks = _page(lines)
        packed = zlib.compress(drawing.encode("cp1252", "replace")).decode("latin-1")
        objects.append(f"<</Length {len(packed)}/Filter/FlateDecode>>\nstream\n{packed}\nendstream")
        annotations = "".join(
            f"<</Type/Annot/Subtype/Highlight/Rect[{a} {b} {c} {d}]/QuadPoints[{a} {d} {c} {d} {a} {b} {c} {b}]"
            f"/C[1 1 0]/Contents{_string(comment)}>>"
            for a, b, c, d in marks
        )
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            f"/Resources<</Font<</F 3 0 R/B {_BOLD}>>>>/Annots[{annotations}]>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]" if encrypted else ""
    body, offsets = "%PDF-1.4\n", []
    for number, each in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{each}\nendobj\n"
    table = "".join(f"{at:010} 00000 n \n" for at in offsets)
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{table}{end}".encode("latin-1")


def article(
    title, authors="Ada Lovelace and Charles Babbage", *, abstract="", footer="", pages=(), cites=(), **options
):
    """A front page, a page for each text of `pages`, and a page of references."""
    gap = [(10, "")]
    front = [*paragraph(title, 18), *gap, *paragraph(authors, 12), *gap]
    front += [(11, "Abstract"), *paragraph(abstract, 9), *gap] if abstract else []
    front += [(11, "1 Introduction"), *paragraph(BODY), *gap, *paragraph(footer, 8)]
    listed = [line for number, each in enumerate(cites, 1) for line in paragraph(f"[{number}] {each}")]
    return pdf([front, *map(paragraph, pages), *([[(11, "References"), *listed]] if cites else [])], **options)


METHOD = (
    "We drilled nine holes through the ice before sunrise. A hydrophone went down each hole on a silk thread. "
    "The threads froze within the hour, as Noether warned [1]. Nobody slept."
)
RESULT = (
    "The loudest ripples came at dusk, when the ice contracts. They were twice as loud near the northern shore [2]."
)
REFERENCES = [
    "E. Noether. A general theory of singing ice. Journal of Cold, 1999.",
    "M. Somerville and C. Herschel. Listening to lakes in winter. Notes on Water, 2004.",
]


def study(title="Counting Ripples on a Frozen Lake", *, method=METHOD, extra_pages=0, first_page=212):
    """A paper with sections, a caption, running heads, page numbers, and a paragraph that runs over a page."""
    gap, long = [(10, "")], paragraph(BODY * 2 + "That sentence began on the page before this one.")
    pages = [
        [
            *paragraph(title, 18),
            *gap,
            (12, "Ada Lovelace and Charles Babbage"),
            *gap,
            (13, "1 Introduction"),
            *long[:9],
        ],
        [
            *long[9:],
            *gap,
            (13, "2 Method"),
            *paragraph(method),
            *gap,
            (8, "Figure 1: The nine holes, seen from above."),
        ],
        [(13, "3 Results"), *paragraph(RESULT), *gap, (13, "References")],
    ]
    pages[2] += [line for number, each in enumerate(REFERENCES, 1) for line in paragraph(f"[{number}] {each}")]
    pages[2:2] = [paragraph(f"Digression {'x' * n} is on the gauge. " + BODY * (1 + n % 5)) for n in range(extra_pages)]
    heads = ([(8, f"Annals of Ice {number}"), *gap, *gap] for number in range(first_page, first_page + len(pages)))
    return pdf([head + lines for head, lines in zip(heads, pages, strict=True)])
