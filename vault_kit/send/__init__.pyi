from .caller import NoTokenError as NoTokenError
from .outbox import Outbox as Outbox
