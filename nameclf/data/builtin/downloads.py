"""Fetch a data set once, and keep it in the home folder."""

import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException, IncompleteRead

from filelock import FileLock

from nameclf.data import limits
from nameclf.data.dataset import Dataset
from nameclf.errors import DataError
from nameclf.home import folder, write_atomically, writing

PATIENCE = 20  # seconds without a byte

type Watch = Callable[[float], object]  # told the fraction done


def downloaded(
    url: str, file: str, read: Callable[[bytes], Dataset], watch: Watch, advice: str
) -> Dataset:
    """Only what `read` accepts is kept. Of two at once, the second waits and takes the first's."""
    cached = folder("downloads") / file
    with writing(cached), FileLock(cached.with_name(f"{file}.lock")):
        with suppress(OSError, DataError):  # absent or damaged
            return read(cached.read_bytes())
        try:
            content = _fetch(url, file, watch)
            dataset = read(content)
        except (OSError, HTTPException) as error:
            raise DataError(f"Could not download {file}: {_cause(error)} {advice}") from error
        except DataError as error:
            raise DataError(f"The download is not {file}: {error} {advice}") from error
        write_atomically(cached, content)
    return dataset


def _fetch(url: str, file: str, watch: Watch) -> bytes:
    content = bytearray()
    with urllib.request.urlopen(url, timeout=PATIENCE) as response:
        expected = response.length or 0
        while piece := response.read(2**16):
            content += piece
            limits.UPLOAD.check(max(expected, len(content)) / limits.MEGABYTE, file)
            if len(content) < expected:
                watch(len(content) / expected)
    if len(content) < expected:
        raise IncompleteRead(b"", expected)
    watch(1.0)
    return bytes(content)


def _cause(error: Exception) -> str:
    if isinstance(error, urllib.error.HTTPError):
        error.close()
        return f"the server answered {error.code}."
    match error.reason if isinstance(error, urllib.error.URLError) else error:
        case ssl.SSLCertVerificationError(verify_message=why):
            return (
                f"its server's certificate is not trusted ({why}). Check this computer's clock, "
                "or set SSL_CERT_FILE to your network's certificates."
            )
        case TimeoutError():
            return f"nothing came for {PATIENCE:g} seconds."
        case HTTPException() | ConnectionResetError() | ssl.SSLError():
            return "the connection was cut short."
        case _:
            return "its server could not be reached. Are you offline?"
