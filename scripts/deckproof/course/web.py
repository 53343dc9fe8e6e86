"""Save what an address gives, trusting the system's certificates, and trying again if need be."""

import socket
import ssl
import urllib.request
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import quote

import tenacity
import truststore

from deckproof.errors import Problem, Say
from deckproof.files import MEGABYTE

TRIES, PAUSE_SECONDS = 3, 0.5


class _Short(ConnectionResetError):
    """Less came than the server promised."""


def save(url: str, file: Path, limit: int, seconds: float, say: Say) -> str:
    """Returns the content's type. A problem's message says why it cannot be had."""

    def announce(state: tenacity.RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        say(f"Trying {url} again, as {_in_words(error)}")

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(TRIES),
        wait=tenacity.wait_exponential(PAUSE_SECONDS),
        before_sleep=announce,
        reraise=True,
    )
    try:
        return retrying(_save, url, file, limit, seconds)
    except (OSError, HTTPException, ValueError) as error:
        tried = f", at each of {TRIES} tries" if _may_pass(error) else ""
        raise Problem(_in_words(error) + tried) from None


def _save(url: str, file: Path, limit: int, seconds: float) -> str:
    address = quote(url, safe="%/:=&?~#+!$,;'@()*[]")
    request = urllib.request.Request(address, headers={"User-Agent": "deckproof"})
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # python.org's builds bring no roots
    with urllib.request.urlopen(request, timeout=seconds, context=context) as answer:
        promised = int(answer.headers.get("Content-Length", 1))
        copy(answer, file, promised, limit)
    if (size := file.stat().st_size) < promised:
        raise _Short(f"it was cut off after {size:,} of {promised:,} bytes")
    return str(answer.headers.get_content_type())


def copy(stream: IO[bytes], file: Path, promised: int, limit: int) -> None:
    with file.open("wb") as out:
        while max(promised, out.tell()) <= limit:
            if not out.write(stream.read(MEGABYTE)):
                return
    raise Problem(f"it is larger than the limit of {limit // MEGABYTE} MB")


def _is_cut(error: object) -> bool:
    cause = getattr(error, "reason", error)
    return isinstance(cause, IncompleteRead | ConnectionResetError | ConnectionAbortedError)


def _may_pass(error: BaseException) -> bool:
    return (
        error.code >= 500 or error.code == 429 if isinstance(error, HTTPError) else _is_cut(error)
    )


def _in_words(error: BaseException | None) -> str:
    if isinstance(error, HTTPError):
        return f"the server answered “{error.code} {error.reason}”"
    cause = getattr(error, "reason", error)
    words: dict[type, str] = {
        socket.gaierror: "there is no network, or no such host",
        ConnectionRefusedError: "the server refused the connection",
        TimeoutError: "the server took too long to answer",
        ssl.SSLCertVerificationError: "this machine does not trust the server's certificate",
    }
    known = (text for kind, text in words.items() if isinstance(cause, kind))
    return (
        "it was cut off"
        if _is_cut(error) and not isinstance(error, _Short)
        else next(known, str(cause))
    )
