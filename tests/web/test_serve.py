"""The `serve` command."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest

from dicelens.cli.serve import qr_rows
from dicelens.web import lan, server
from dicelens.web.access_token import lan_token
from tests.web.serving import PATIENCE_S


def scan(rows):
    """What a phone would make of a QR code in a terminal, whose cells are twice as high as wide."""
    halves = [[(cell in "▀█#", cell in "▄█#") for cell in row] for row in rows]
    dark = np.array(halves).transpose(0, 2, 1).reshape(2 * len(rows), -1)
    picture = np.kron(np.where(dark, 0, 255), np.ones((6, 6))).astype(np.uint8)
    # The plain detector fails on about one sound code in a hundred.
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_it_starts_without_its_camera_and_stops_at_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "dicelens", "serve", "--port", "0", "--no-browser", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command += ["--source", tmp_path / "gone.mp4"]
    # A shell's background job ignores Ctrl-C, and would pass that on.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, preexec_fn=heeding, **pipes) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            view = httpx.get(f"{url}page/table", trust_env=False, timeout=PATIENCE_S).json()
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE_S)
    assert "blast-of-flame.jpg" in view["samples"]
    assert view["camera"]["message"] == err.strip()
    assert "gone.mp4" in err
    assert (process.returncode, out) == (130, "")


def test_lan_prints_a_qr_code_that_carries_the_token(cli, monkeypatch):
    monkeypatch.setattr(server, "lan_addresses", lambda: ["127.0.0.1"])
    monkeypatch.setattr(server.Server, "run", lambda _: None)
    run = cli("serve", "--lan", "--port", "0", "--source", "none", "--no-browser")
    url = scan([line for line in run.out.splitlines() if not set(line) - set(" ▀▄█")])
    assert url.endswith(f"/?token={lan_token()}")
    assert f"From a phone:   {url}" in run.out
    assert scan(qr_rows(url, ascii_only=True)) == url


def test_the_home_network_comes_before_a_virtual_one(monkeypatch):
    found = {"lo": "127.0.0.1", "vEthernet": "192.168.9.1", "eth1": "169.254.1.1"}
    found |= {"eth0": "10.0.0.5", "Wi-Fi": "192.168.1.5"}
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address, is_IPv4=True)])
        for name, address in found.items()
    ]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: adapters)
    assert lan.lan_addresses() == ["192.168.1.5", "10.0.0.5", "192.168.9.1"]


def test_a_port_that_is_taken_gets_a_remedy(cli, table):
    run = cli("serve", "--port", table.server.port, "--source", "none", "--no-browser")
    assert run.status == 1
    assert "Choose another with --port" in run.err


def test_a_set_that_does_not_exist_is_refused_at_once(cli):
    run = cli("serve", "--port", "0", "--source", "none", "--no-browser", "--set", "lost")
    assert (run.status, run.out) == (1, "")
