from .caller import NoTokenError as NoTokenError
