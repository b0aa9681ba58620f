"""A picture as the escape sequences of kitty's graphics protocol, or of sixel."""

import io
import re
from base64 import b64encode

import numpy as np
from PIL import Image

from shortlist.model import Picture

_IMAGE = 7351  # our picture's number in kitty
_CHUNK = 4096
KITTY_QUERY = f"\x1b_Gi={_IMAGE},s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
KITTY_ANSWER = f"i={_IMAGE};OK"
KITTY_SHOW = f"\x1b_Ga=p,i={_IMAGE},p=1,C=1,q=2\x1b\\"
KITTY_DELETE = f"\x1b_Ga=d,d=I,i={_IMAGE},q=2\x1b\\"


def _image(picture: Picture) -> Image.Image:
    return Image.frombytes("RGB", (picture.width, picture.height), picture.pixels, "raw", "RGBX")


def kitty(picture: Picture) -> list[str]:
    """The sequences that send the picture itself, and no file's name, so that they work over SSH."""
    _image(picture).save(png := io.BytesIO(), "PNG", compress_level=1)
    data = b64encode(png.getvalue()).decode()
    chunks = [data[at : at + _CHUNK] for at in range(0, len(data), _CHUNK)]
    keys = [f"a=t,f=100,i={_IMAGE},", *[""] * (len(chunks) - 1)]
    return [f"\x1b_G{keys[n]}q=2,m={int(n + 1 < len(chunks))};{chunk}\x1b\\" for n, chunk in enumerate(chunks)]


def sixel(picture: Picture, colours: int) -> str:
    """Each character is six pixels, one above the other, of one colour."""
    image = _image(picture).quantize(colours, Image.Quantize.MAXCOVERAGE if colours < 32 else Image.Quantize.FASTOCTREE)
    palette, pixels = np.array(image.getpalette()).reshape(-1, 3), np.asarray(image)
    parts = [f'\x1bP0;1q"1;1;{picture.width};{picture.height}']
    parts += ["#{};2;{};{};{}".format(n, *(round(each / 2.55) for each in palette[n])) for n in np.unique(pixels)]
    for top in range(0, picture.height, 6):
        band = pixels[top : top + 6]
        bits = (1 << np.arange(len(band), dtype=np.uint8))[:, None]
        for number in np.unique(band):
            row = (((band == number) * bits).sum(axis=0, dtype=np.uint8) + 63).tobytes().decode().rstrip("?")
            parts.append(f"#{number}" + re.sub(r"(.)\1{3,}", lambda run: f"!{len(run[0])}{run[1]}", row) + "$")
        parts.append("-")
    return "".join(parts[:-1]) + "\x1b\\"
