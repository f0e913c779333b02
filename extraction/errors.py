"""The one error that the engine raises for a file that it cannot read."""


class UnreadableError(Exception):
    """`code` is stable and for programs; `message` tells a clerk the cause and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
