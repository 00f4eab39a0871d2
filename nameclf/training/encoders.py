"""Where the starts' encoders come from: the package, the owner's folder, or a download."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from nameclf.errors import NameclfError
from nameclf.home import BUILT_IN, folder, home
from nameclf.model import modelfile, sentences
from nameclf.model.start import Encoder

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
MEGABYTES = 91
OWN_FOLDER = "NAMECLF_SENTENCES"
_DOWNLOAD = ("downloads", REPOSITORY.partition("/")[2])


def named(start: str, may_download: bool) -> Encoder | None:
    if start == "sentences":
        return sentence_encoder(may_download)
    return _builtin_encoder() if start == "builtin" else None


@cache
def _builtin_encoder() -> Encoder:
    (path,) = BUILT_IN.glob("runs/*/model.nameclf")
    return modelfile.encoder_of("builtin", "", path.read_bytes)


def sentence_encoder(may_download: bool) -> Encoder:
    if needs_download():
        if not may_download:
            raise NameclfError(
                "The sentence model is not here yet. Only the owner can download it."
            )
        download()
    return _sentence_encoder(_sentence_folder())


@cache
def _sentence_encoder(path: Path) -> Encoder:
    return modelfile.encoder_of("sentences", "", lambda: sentences.packed(path))


def _sentence_folder() -> Path:
    return Path(os.environ.get(OWN_FOLDER) or home().joinpath(*_DOWNLOAD)).expanduser()


def needs_download() -> bool:
    """Raises if a download would not be enough."""
    sentences.require_library()
    path = _sentence_folder()
    lacking = [name for name in sentences.FILES if not (path / name).is_file()]
    if lacking and os.environ.get(OWN_FOLDER):
        raise NameclfError(
            f"{OWN_FOLDER} must name a folder that holds {REPOSITORY}, but {lacking[0]} is not in it."
        )
    return bool(lacking)


def download(watch: Callable[[float], object] | None = None) -> Path:
    """Returns its folder. Without `watch`, its size and its progress go to standard error."""
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *given: object, **options: object) -> None:
            title = f"Downloading {REPOSITORY} ({MEGABYTES} MB), once"
            shown = {name: options[name] for name in ("total", "initial") if name in options}
            super().__init__(**shown, desc=title, unit="B", unit_scale=True, disable=bool(watch))

        def update(self, n: float | None = 1) -> None:
            if watch:
                self.n += n or 0
                watch(min(1, self.n / (MEGABYTES * 1e6)))
            else:
                super().update(n)

    # Its HTTP library overflows on a timeout of over 24 days, which is how some set none.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86400)
    place = folder(*_DOWNLOAD)
    try:
        for name in reversed(sentences.FILES):
            hf_hub_download(REPOSITORY, name, local_dir=place, token=False, tqdm_class=Bar)
    except Exception as error:  # its own kinds, its HTTP library's, and the disk's
        raise NameclfError(
            f"Could not download {REPOSITORY} ({MEGABYTES} MB). Are you offline, or is the disk full? "
            f"Try again, or copy it to a folder and name that in {OWN_FOLDER}."
        ) from error
    return place
