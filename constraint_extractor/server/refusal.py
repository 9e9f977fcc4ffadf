"""A request that is not served."""

QUOTA_EXCEEDED = 456  # DeepL's own status


class Refusal(Exception):  # noqa: N818
    """Its message goes to the client."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status, self.message = status, message
