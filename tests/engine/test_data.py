"""Downloads, pinned tables, and building from the record when the data cannot be had."""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from deckproof.commands.verify import verify
from deckproof.compute.data import download
from deckproof.errors import Problem

RAW = "data/raw/pets.csv"


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            running.requests += 1
            vars(running).update(running.script.pop(0) if running.script else {})
            self.send_response(running.status)
            self.send_header("Content-Length", str(len(running.body) + running.withheld))
            self.end_headers()
            self.wfile.write(running.body)

    running = HTTPServer(("127.0.0.1", 0), Handler)
    running.status, running.body, running.withheld, running.requests = 200, b"", 0, 0
    running.script = []  # how it changes before each of the next answers
    threading.Thread(target=running.serve_forever, args=(0.01,)).start()
    yield running
    running.shutdown()
    running.server_close()


@pytest.fixture
def remote(course, server, monkeypatch):
    """The tiny course with its data pinned, downloadable, and not yet downloaded."""
    monkeypatch.delenv("DECKPROOF_DATA_DIR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pin = json.loads(course.read("data/results/stats.json"))["origin"]["inputs"]["pets"]
    url = f"http://127.0.0.1:{server.server_port}/pets.zip"
    course.edit("data/datasets.yml", "  label", f"  url: {url}\n  fingerprint: {pin}\n  label")
    course.table = course.read("data/pets.csv")
    (course.root / "data/pets.csv").unlink()
    return course


def test_a_file_is_taken_from_nested_archives(remote, server, monkeypatch):
    monkeypatch.delenv("DECKPROOF_OFFLINE")
    inner = zipped({"__MACOSX/more/pets.csv": "junk", "more/pets.csv": remote.table, "../x": "x"})
    server.body = zipped({"old.zip": zipped({"cats.csv": "a\n1\n"}), "more.zip": inner})
    assert "record" not in remote.build()
    assert [path.name for path in (remote.root / "data/raw").iterdir()] == ["pets.csv"]
    assert remote.read(RAW) == remote.table


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"body": b"kind,wei", "withheld": 50}, "cut off after 8 of 58 bytes"),
        ({"body": zipped({"pets.csv": "a" * 99})[:60]}, "cut off or damaged"),
        ({"body": b"\n<!DOCTYPE html><p>Sign in"}, "an HTML page"),
        ({"body": zipped({"cats.csv": "a"})}, "holds no pets.csv"),
        ({"body": b"a,b\n1,2\n"}, "not the table pinned"),
        ({"status": 404}, "Not Found"),
        ({"withheld": 10**9}, "larger than the limit"),
    ],
)
def test_a_bad_download_keeps_nothing_and_names_the_cause(
    remote, server, monkeypatch, answer, cause
):
    monkeypatch.delenv("DECKPROOF_OFFLINE")
    vars(server).update(answer)
    assert cause in remote.build()
    assert list((remote.root / "data/raw").iterdir()) == []


def test_a_server_error_and_a_cut_are_tried_again_but_a_wrong_address_is_not(
    remote, server, monkeypatch
):
    monkeypatch.delenv("DECKPROOF_OFFLINE")
    server.status = 404
    assert "the server answered “404 Not Found”" in remote.build()
    assert server.requests == 1
    whole = {"status": 200, "body": remote.table.encode(), "withheld": 0}
    server.script = [{"status": 503}, whole | {"withheld": 9}, whole]
    remote.run("clean")
    said = remote.build()
    assert "again, as the server answered “503 Service Unavailable”" in said
    assert "again, as it was cut off" in said
    assert remote.read(RAW) == remote.table


def test_an_archive_that_unpacks_too_large_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_DATA_BYTES", 10_000)
    server.body = zipped({"big.csv": "a" * 20_000})
    with pytest.raises(Problem, match="larger than the limit"):
        download.download(
            f"http://127.0.0.1:{server.server_port}/", tmp_path / "big.csv", print, print
        )


def test_offline_the_record_gives_the_same_decks_and_says_so(remote, server):
    decks = {name: content for name, content in remote.shipped().items() if "review" not in name}
    assert "Used the record in data/results/ for 1 of 2 experiments" in remote.build()
    assert decks.items() <= remote.shipped().items()
    assert "Taken from the record" in remote.read("build/review/index.html")
    assert server.requests == 0
    with pytest.raises(Problem, match="verifying needs the raw data"):
        verify(remote.root, print)


def test_offline_other_experiments_still_recompute(remote):
    remote.edit("figures/dice.py", "SIDES = 6", "SIDES = 8")
    remote.build()
    assert remote.numbers()["dice.sides"] == 8


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("figures/units.py", "1000", "2000", "came from other code"),
        ("data/results/stats.json", "40000", "50000", "was edited by hand"),
    ],
)
def test_offline_a_record_that_does_not_fit_is_never_used(remote, file, old, new, cause):
    remote.edit(file, old, new)
    refusal = remote.refusal()
    assert cause in refusal
    assert f"put it at {RAW}" in refusal


def test_offline_a_record_stands_in_only_while_its_other_inputs_hold(remote, monkeypatch):
    remote.write(RAW, remote.table)
    remote.write("n.txt", "1000")
    remote.edit(
        "figures/units.py", "1000", "int(__import__('os').getenv('N') or open('n.txt').read())"
    )
    remote.build()
    (remote.root / RAW).unlink()
    assert "Used the record" in remote.build()
    monkeypatch.setenv("N", "5")
    assert "came from another input: variable N" in remote.refusal()
    monkeypatch.delenv("N")
    remote.write("n.txt", "2000")
    assert "came from another input: file n.txt" in remote.refusal()


def test_a_build_off_the_record_verifies_once_the_data_arrive(remote):
    remote.build()
    remote.write(RAW, remote.table)
    assert verify(remote.root, print).startswith("Verified")


def test_with_the_data_the_record_is_no_source(remote, monkeypatch):
    remote.build()
    remote.write("elsewhere/pets.csv", remote.table.replace(",", "\t"))
    monkeypatch.setenv("DECKPROOF_DATA_DIR", "elsewhere")
    remote.edit("data/results/stats.json", "40000", "50000")
    assert "record" not in remote.build()
    assert remote.numbers()["stats.grams"] == 40000
    assert "50000" not in remote.read("data/results/stats.json")


def test_a_flipped_label_is_refused_even_with_a_warm_cache(remote):
    remote.write(RAW, remote.table)
    remote.build()
    remote.edit(RAW, "4.5,yes", "4.5,no ")
    assert "some values or column names differ" in remote.refusal()


def test_a_missing_own_file_names_its_setting(course):
    (course.root / "data/pets.csv").unlink()
    assert course.refusal() == "data/datasets.yml:2: there is no file data/pets.csv."
