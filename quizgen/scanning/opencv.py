"""OpenCV, imported without its habit of adding its own folder to the process's environment."""

import os

_path = os.environ.get("LD_LIBRARY_PATH")
import cv2  # noqa: E402

if _path is None:
    os.environ.pop("LD_LIBRARY_PATH", None)
else:
    os.environ["LD_LIBRARY_PATH"] = _path

__all__ = ["cv2"]
