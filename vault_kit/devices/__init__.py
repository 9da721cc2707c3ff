"""One vault on several devices: git, each device's folders, and contributors' queues."""

from indexer.rooms import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
