"""Opening and saving a PDF that is held as bytes."""

import io

import pikepdf
from pikepdf import Pdf


def opened(data: bytes) -> Pdf:
    return pikepdf.open(io.BytesIO(data), inherit_page_attributes=False)


def saved(pdf: Pdf) -> bytes:
    """The same PDF always gives the same bytes."""
    file = io.BytesIO()
    pdf.save(
        file,
        deterministic_id=True,
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
        stream_decode_level=pikepdf.StreamDecodeLevel.none,
        fix_metadata_version=False,
    )
    return file.getvalue()
