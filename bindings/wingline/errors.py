"""The one exception that Wingline raises on purpose."""


class WinglineError(ValueError):
    """Bad input or a missing part. The message names the place and the cause."""
