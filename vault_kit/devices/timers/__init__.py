"""Timers for the dream, the scan and git sync: cron, launchd or Task Scheduler."""

from indexer.rooms import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
