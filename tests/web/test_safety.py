"""Who is let in, and with how much."""

import os
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from dicelens.errors import DicelensError
from dicelens.web import uploads
from dicelens.web.access_token import lan_token
from tests.web.serving import eventually, next_view, route_names, serving

ELSEWHERE = "elsewhere.invalid"


@pytest.fixture
def lan():
    with serving(lan=True) as served:
        yield served


def refusal(table, route, **headers):
    """The status that a route gives to a request with no body and no token."""
    method, path = route.split()
    if method != "WEBSOCKET":
        return table.request(method, path, headers=headers).status_code
    with pytest.raises(InvalidStatus) as refused:
        table.socket(path, additional_headers=headers)
    return refused.value.response.status_code


def test_only_lan_listens_beyond_loopback(table, lan):
    assert table.server.address == "127.0.0.1"
    assert lan.server.address == "0.0.0.0"


def test_on_the_lan_everything_needs_the_token(lan):
    routes = [*route_names(private=True), "GET /static/js/table.js", "GET /no-such-page"]
    assert {
        "WEBSOCKET /page/events",
        "POST /page/camera/frames",
        "POST /page/actions",
        "POST /api/read",
    } < set(routes)
    for route in routes:
        assert refusal(lan, route) == (403 if route.startswith("WEBSOCKET") else 401), route
    for wrong in ("", "é", lan.server.token[:-1]):
        assert lan.get("/page/table", token=wrong).status_code == 401


def test_the_token_comes_in_the_address_a_cookie_or_a_header(lan):
    token = lan.server.token
    cookie = lan.get("/", token=token).headers["set-cookie"]
    assert "HttpOnly" in cookie
    for headers in ({"Cookie": cookie.split(";")[0]}, {"Authorization": f"Bearer {token}"}):
        assert lan.request("GET", "/page/table", headers=headers).status_code == 200
        with lan.socket("/page/events", additional_headers=headers) as events:
            assert next_view(events)["campaign"] == "default"


def test_the_token_outlasts_a_restart_until_it_is_renewed(home):
    first = lan_token()
    assert lan_token() == first
    with serving(lan=True, new_token=True) as table:
        assert table.get("/", token=first).status_code == 401
    assert os.name == "nt" or (home / "page" / "token").stat().st_mode & 0o077 == 0


def test_a_stored_token_opens_a_damaged_one_is_replaced_and_a_newer_one_is_left(home):
    path = home / "page" / "token"
    path.parent.mkdir()
    path.write_bytes((Path(__file__).parent.parent / "fixtures/page-token-v1.json").read_bytes())
    assert lan_token() == "only-a-fixture-0123456"
    for damaged in ("", "[]", '{"version": 1, "token": ""}'):
        path.write_text(damaged)
        assert len(lan_token()) == 22
    path.write_text('{"version": 2}')
    with pytest.raises(DicelensError, match="newer"):
        lan_token()
    assert path.read_text() == '{"version": 2}'


def test_another_origin_is_refused(table):
    for origin in (f"http://{ELSEWHERE}", "null", "http://127.0.0.1:1"):
        assert {refusal(table, route, Origin=origin) for route in route_names(private=True)} == {
            403
        }
    assert refusal(table, "GET /page/table", Origin=table.origin) == 200


def test_another_site_may_link_to_the_page_but_embed_nothing(table):
    def status(path, use):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        return refusal(table, f"GET {path}", **headers)

    assert status("/", "document") == 200
    assert status("/", "iframe") == status("/page/pictures/oracle.jpg", "image") == 403
    assert "frame-ancestors 'none'" in table.get("/").headers["content-security-policy"]


def test_another_host_name_is_refused_even_with_the_token(table, lan):
    bearer = f"Bearer {lan.server.token}"
    for host in (ELSEWHERE, f"localhost.{ELSEWHERE}", f"{ELSEWHERE}@localhost", "localhost:x", "["):
        assert refusal(table, "GET /", Host=host) == 403
        assert refusal(lan, "GET /", Host=host, Authorization=bearer) == 403
    assert refusal(table, "GET /", Host=f"LocalHost:{table.server.port}") == 200
    assert refusal(lan, "GET /", Host=socket.gethostname(), Authorization=bearer) == 200


@pytest.mark.parametrize("path", ["/api/read", "/page/photos"])
def test_an_upload_is_one_photo_of_limited_size(table, path):
    large = bytes(uploads.LARGEST_FORM)
    stated = table.request("POST", path, files={"photo": large})
    assert (stated.status_code, "40 MB" in stated.json()["error"]) == (413, True)
    start = b'--b\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    unstated = table.request("POST", path, content=iter([start, large]), headers=headers)
    assert unstated.status_code == 413
    two = table.request("POST", path, files=[("photo", b"a"), ("photo", b"b")])
    assert (two.status_code, "Too many files" in two.json()["error"]) == (400, True)


def test_an_action_is_of_limited_size(table):
    assert table.ask("type-dice", dice="1," * 2**17).status_code == 413


def test_uploads_are_limited_in_number_at_once(table):
    def status():
        return table.request("POST", "/api/read", files={"photo": b""}).status_code

    with ExitStack() as slow_phones:
        for _ in range(uploads.MOST_AT_ONCE + 1):
            phone = socket.create_connection(("127.0.0.1", table.server.port))
            slow_phones.enter_context(phone).sendall(
                b"POST /api/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
                b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
            )
        eventually(lambda: status() == 429)
        assert table.roll("dcc", "3,4")["status"] == "kept"
    eventually(lambda: status() == 400)


def test_uploads_are_limited_in_number_a_minute(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_A_MINUTE", 2)
    with serving() as table:
        answers = [table.request("POST", "/page/photos", files={"photo": b""}) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [400, 400, 429]


def test_a_name_is_never_taken_for_a_path(table, samples):
    assert table.get("/page/pictures/labels.json").status_code == 404
    assert table.ask("use-sample", name=str(samples / "oracle.jpg")).status_code == 404
    oracle = samples.parent / "tests" / "fixtures" / "oracle-v1.toml"
    assert "problem" in table.act("set-up", game="oracle", terms={"oracle": str(oracle)})["setup"]
