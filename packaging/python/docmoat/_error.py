"""The one exception."""


class Error(Exception):
    """A failure with its next step. `code` is for programs. None of the three holds a document's text."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.code}: {self.message} {self.hint}"
