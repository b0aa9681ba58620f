"""Real pages in a terminal: what is sent to one that speaks kitty's protocol, sixel, or neither."""

import io
import os
import pty
import re
import select
import subprocess
import sys
import termios
from base64 import b64decode

import pytest
from pdf_writer import study
from PIL import Image

from shortlist.frontend.graphics import protocols
from shortlist.frontend.graphics.page_view import View
from shortlist.model import Picture


def sixel_pixels(sequence):
    """The colour of each pixel, as a terminal would draw it."""
    colours, pixels, x, y = {}, {}, 0, 0
    data = re.fullmatch(r'\x1bP0;1q"1;1;\d+;\d+(.*)\x1b\\', sequence)[1]
    for number, definition, count, sign in re.findall(r"#(\d+)(;2;\d+;\d+;\d+)?|(?:!(\d+))?([?-~$-])", data):
        if number:
            colour = colours.setdefault(number, definition)
        elif sign in "$-":
            x, y = 0, y + 6 * (sign == "-")
        else:
            pixels |= {
                (x + n, y + bit): colour
                for n in range(int(count or 1))
                for bit in range(6)
                if ord(sign) - 63 >> bit & 1
            }
            x += int(count or 1)
    return pixels


def test_sixel_draws_each_pixel_in_its_colour():
    red, white = b"\xff\0\0\0", b"\xff\xff\xff\0"
    picture = Picture(9, 8, b"".join(red if x == y else white for y in range(8) for x in range(9)), 1, (1, 1))
    expected = {(x, y): ";2;100;0;0" if x == y else ";2;100;100;100" for y in range(8) for x in range(9)}
    assert sixel_pixels(protocols.sixel(picture, 16)) == expected


def test_keys_move_within_a_zoomed_page_and_then_turn_it():
    picture, view = Picture(100, 100, b"", 3, (1, 0.5)), View(1, zoom=2)
    seen = [view := view.after("j", picture, (100, 100)) for _ in range(4)]
    assert [(each.page, round(each.y, 1)) for each in seen] == [(1, 0.4), (1, 0.8), (1, 1), (2, 0)]
    assert view.after("k", picture, (100, 100)) == View(1, zoom=2, y=1)


def read_until(terminal, wanted):
    said = ""
    while wanted not in said:
        assert select.select([terminal], [], [], 60)[0], said
        said += os.read(terminal, 65536).decode(errors="replace")
    return said


@pytest.mark.parametrize(
    "answer", ["\x1b_Gi=7351;OK\x1b\\\x1b[?62c", "\x1b[?63;4;6c", "\x1b[?62;22c"], ids=["kitty", "sixel", "neither"]
)
def test_the_terminal_is_asked_and_gets_what_it_can_show(library, write, tmp_path, monkeypatch, answer):
    library.import_files(write("lake.pdf", study()))
    write("config.toml", 'viewer = "true {page}"')
    monkeypatch.delenv("TMUX", raising=False)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes, command = (
        termios.tcgetattr(theirs),
        [sys.executable, "-m", "shortlist", "read", "1", "--page", "2", "--real"],
    )
    with subprocess.Popen(command, stdin=theirs, stdout=theirs) as process:
        read_until(ours, "\x1b[c")
        os.write(ours, answer.encode())
        said = read_until(ours, "Opened" if "22" in answer else "\x1b8")
        os.write(ours, b"q")
    assert (process.returncode, termios.tcgetattr(theirs)) == (0, modes)
    assert ("2 of 3" in said, "\x1bP0;1q" in said) == ("22" not in answer, ";4;" in answer)
    if "OK" in answer:
        png = b64decode("".join(re.findall(r"m=[01];([\w+/=]+)", said)))
        assert 300 < Image.open(io.BytesIO(png)).height <= 23 * 16
    os.close(ours)
    os.close(theirs)
