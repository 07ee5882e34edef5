"""What can go wrong in serving the page."""

from http import HTTPStatus

from dicelens.errors import DicelensError


class PageError(DicelensError):
    """A request that cannot be met, or a server that cannot start. `status` is the HTTP answer."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status
