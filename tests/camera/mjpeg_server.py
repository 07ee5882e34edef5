"""A phone's webcam app, on loopback, that can be told to misbehave."""

import base64
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

OTHER_PAGES = {
    "/": ("text/html", b"<h1>Webcam</h1>"),
    "/busy": ("text/html; charset=UTF-8", b'<div id="droidcam_busy">DroidCam is Busy</div>'),
    "/shot.jpg": ("image/jpeg", b""),
    "/film.mp4": ("video/mp4", b""),
    "/broken": ("multipart/x-mixed-replace", b"\xff\xd8\xff\xda\x00\x02 no pixels \xff\xd9"),
    "/silent": ("multipart/x-mixed-replace", b"--frame"),
}


def jpegs(film):
    return [cv2.imencode(".jpg", frame.image_bgr)[1].tobytes() for frame, _ in film.frames()]


def eventually(check, seconds=20):
    give_up = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return found


class Phone:
    """Streams what it is given to `show` at /video, and then repeats the last picture."""

    def __init__(self, film, login=None, end_markers=True):
        self.end_markers = end_markers
        self.login, self.stalled, self.viewers, self.port = login, False, 0, 0
        self._queue, self._step_s = deque(jpegs(film)), 1 / film.fps
        self._server = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def url(self, path="/video", login=None):
        return f"http://{login + '@' if login else ''}127.0.0.1:{self.port}{path}"

    def show(self, film, *, at_once=False):
        pictures = jpegs(film)
        self._queue = deque(pictures if at_once else [*self._queue, *pictures])

    def start(self):
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                phone._answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        server, self._server = self._server, None
        if server is not None:
            server.shutdown()
            server.server_close()

    def _answer(self, request):
        path = request.path.partition("?")[0]
        wanted = self.login and f"Basic {base64.b64encode(self.login.encode()).decode()}"
        if wanted and request.headers["Authorization"] != wanted:
            return request.send_error(401)
        if path != "/video" and path not in OTHER_PAGES:
            return request.send_error(404)
        request.send_response(200)
        kind, body = OTHER_PAGES.get(path, ("multipart/x-mixed-replace; boundary=frame", None))
        request.send_header("Content-Type", kind)
        request.end_headers()
        return self._stream(request.wfile) if body is None else request.wfile.write(body)

    def _stream(self, out):
        server = self._server
        self.viewers += 1
        try:
            while self._server is server:
                if not self.stalled:
                    jpeg = self._queue.popleft() if len(self._queue) > 1 else self._queue[0]
                    jpeg = jpeg if self.end_markers else jpeg[:-2]
                    out.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                time.sleep(self._step_s)
        except OSError:
            pass
        finally:
            self.viewers -= 1
