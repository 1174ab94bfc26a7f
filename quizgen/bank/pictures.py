"""Pictures: read from a file, made safe and small, and kept as text in run.json."""

import base64
import io
import os
import warnings
from pathlib import Path
from typing import Literal

from quizgen.bank.notes import Frozen
from quizgen.bank.source import read_file
from quizgen.errors import QuizgenError

MAX_PICTURE_BYTES = 10_000_000
MAX_PIXELS = 50_000_000
KEPT_SIDE = 2000  # pixels: 300 to the inch across a page

MediaType = Literal["image/png", "image/jpeg", "image/svg+xml"]
_TYPES: dict[str, MediaType] = {".png": "image/png", ".jpg": "image/jpeg", ".svg": "image/svg+xml"}


class Picture(Frozen):
    media_type: MediaType
    width: float  # in CSS pixels, 96 to the inch; a page shrinks what does not fit
    height: float
    data: str  # base64

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.data)

    @property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"

    @property
    def suffix(self) -> str:
        return next(suffix for suffix, kind in _TYPES.items() if kind == self.media_type)


def read_picture(path: Path) -> Picture:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own can raise)
        raise QuizgenError(f'The picture "{path}" is missing.')
    return parse_picture(read_file(path, MAX_PICTURE_BYTES), str(path))


def parse_picture(content: bytes, name: str) -> Picture:
    """The picture in a file called `name`, in the format that the name's ending says."""
    kind = _TYPES.get(Path(name).suffix.lower().replace("jpeg", "jpg"))
    try:
        if not kind:
            raise ValueError("is not a .png, .jpg or .svg file")
        if len(content) > MAX_PICTURE_BYTES:
            raise ValueError(f"is larger than the limit of {MAX_PICTURE_BYTES:,} bytes")
        if kind == "image/svg+xml":
            from quizgen.bank.svg import cleaned

            content, width, height = cleaned(content)
        else:
            content, width, height = _redrawn(content, kind.removeprefix("image/"))
    except ValueError as error:
        raise QuizgenError(f'The picture "{name}" {error}.') from None
    data = base64.b64encode(content).decode()
    return Picture(media_type=kind, width=round(width, 2), height=round(height, 2), data=data)


def _redrawn(content: bytes, format: str) -> tuple[bytes, float, float]:
    """Upright, on white, and without a camera's notes, such as where it was taken."""
    from PIL import Image, ImageOps

    too_large = ValueError(f"has more than the limit of {MAX_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(io.BytesIO(content), formats=["PNG", "JPEG"])
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):
        raise ValueError("is damaged, or is not a PNG or JPEG. Save it again") from None
    scale = 96 / max(96, float(opened.info.get("dpi", (96,))[0]))
    width, height = image.width * scale, image.height * scale
    if image.mode.startswith("I"):  # 16 bits of grey, which converting would turn white
        image = image.point(lambda level: level / 257)
    image = image.convert("RGBA")
    image.thumbnail((KEPT_SIDE, KEPT_SIDE))
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    page.save(saved := io.BytesIO(), format, quality=90)
    return saved.getvalue(), width, height
