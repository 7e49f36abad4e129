import hashlib
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from kernels.builtin.files import MissingData, RemoteFile, read_files

CONTENT = b"active(d1).\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "served.pl").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def file(server):
    url = f"http://127.0.0.1:{server.server_port}/served.pl"
    return RemoteFile("set/facts.pl", url, hashlib.sha256(CONTENT).hexdigest())


def test_a_file_is_downloaded_once(file, tmp_path):
    assert read_files([file], tmp_path / "cache", None) == {"set/facts.pl": CONTENT}
    (tmp_path / "served.pl").unlink()
    assert read_files([file], tmp_path / "cache", None) == {"set/facts.pl": CONTENT}


def test_without_a_network_following_the_message_helps(server, file, tmp_path):
    server.shutdown()
    server.server_close()
    place = tmp_path / "cache" / "set" / "facts.pl"
    with pytest.raises(MissingData, match="download failed") as failure:
        read_files([file], tmp_path / "cache", None)
    assert f"\ncurl -fL --create-dirs -o set/facts.pl {file.url}\n" in str(failure.value)
    assert str(failure.value).endswith(f"into {tmp_path / 'cache'}")
    place.write_bytes(CONTENT)
    assert read_files([file], tmp_path / "cache", None) == {"set/facts.pl": CONTENT}


def test_a_changed_file_is_not_kept(file, tmp_path):
    with pytest.raises(MissingData, match="wrong checksum"):
        read_files([replace(file, sha256="0" * 64)], tmp_path / "cache", None)
    assert not list((tmp_path / "cache" / "set").iterdir())


def test_a_mirror_is_checked_and_nothing_is_downloaded(file, tmp_path):
    (tmp_path / "mirror" / "set").mkdir(parents=True)
    (tmp_path / "mirror" / file.path).write_bytes(b"other")
    with pytest.raises(MissingData, match="other versions"):
        read_files([file], tmp_path / "cache", tmp_path / "mirror")
    assert not (tmp_path / "cache").exists()
