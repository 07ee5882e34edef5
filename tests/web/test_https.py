"""The secure port of `--lan`, and its certificate."""

import os
import ssl
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from cryptography import x509

from dicelens.errors import DicelensError
from dicelens.web import server
from dicelens.web.certificate import LIFETIME, lan_certificate
from tests.web.serving import PATIENCE_S, route_names, serving

HOME, CLUB = ["192.168.1.5", "laptop.local"], ["10.0.0.7", "laptop.local"]


def made_for(hosts, now=None):
    return x509.load_pem_x509_certificate(lan_certificate(hosts, now).read_bytes())


def test_the_secure_port_has_the_same_table_token_and_guards(home, capfd):
    with serving(lan=True) as table:
        origin = f"https://127.0.0.1:{table.server.secure_port}"
        trusted = ssl.create_default_context(cafile=home / "page" / "certificate.pem")
        phone = httpx.Client(base_url=origin, verify=trusted, trust_env=False, timeout=PATIENCE_S)
        for method, path in map(str.split, route_names(private=True)):
            assert method == "WEBSOCKET" or phone.request(method, path).status_code == 401
        assert "Secure" in phone.get(table.server.url(secure=True)).headers["set-cookie"]
        for headers, status in [
            ({"Origin": origin}, 200),
            ({"Origin": origin.replace("https", "http")}, 403),
            ({"Host": "elsewhere.invalid"}, 403),
        ]:
            assert phone.get("/page/table", headers=headers).status_code == status
        with pytest.raises(httpx.ConnectError, match="certificate"):
            httpx.get(origin, trust_env=False, timeout=PATIENCE_S)
    phone.close()
    assert capfd.readouterr().err == "", "neither a wary phone nor an idle one is a fault"


def test_json_lists_the_secure_addresses_and_only_lan_has_any(cli, home, monkeypatch):
    monkeypatch.setattr(server, "lan_addresses", lambda: ["127.0.0.1"])
    monkeypatch.setattr(server.Server, "run", lambda _: None)
    command = ("serve", "--port", "0", "--source", "none", "--no-browser", "--json")
    assert cli(*command).json["secure"] == []
    assert not (home / "page" / "certificate.pem").exists()
    printed = cli(*command, "--lan").json
    (plain,), (secure,) = (map(httpx.URL, printed[key]) for key in ("lan", "secure"))
    assert secure == plain.copy_with(scheme="https", port=secure.port)


def test_the_certificate_is_private_and_such_as_apple_wants():
    path = lan_certificate([*HOME, "Bücher-PC", "x" * 99])
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert path.read_text().startswith("dicelens certificate, version 1\n")
    made = x509.load_pem_x509_certificate(path.read_bytes())
    names = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == [*HOME, "xn--bcher-pc-65a"]
    uses = made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert list(uses) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)


def test_it_is_kept_until_an_address_is_new_or_its_end_is_near():
    first = made_for(HOME)
    assert made_for(HOME) == first
    second = made_for(CLUB)
    assert second != first
    assert made_for(HOME, datetime.now(UTC) + LIFETIME / 2) == second
    assert made_for(HOME, datetime.now(UTC) + LIFETIME - timedelta(days=3)) != second


def test_a_damaged_one_is_replaced_and_a_newer_one_is_left():
    path = lan_certificate(HOME)
    whole = path.read_text()
    for damaged in ("", whole[:-200], whole.replace("PRIVATE KEY", "LOST")):
        path.write_text(damaged)
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(lan_certificate(HOME))
    path.write_text(newer := whole.replace("version 1", "version 2"))
    with pytest.raises(DicelensError, match="newer"):
        lan_certificate(HOME)
    assert path.read_text() == newer
