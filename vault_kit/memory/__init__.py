"""Memory for agents: one model for every layout, with routing, retention, recall and upkeep.

Start at `records`. `captures` notes things at once, `intake` has them reviewed, `retrieval` gives them back,
`upkeep` tends them and `forgetting` takes them out. `wording` reads statements for all of these.
"""

from indexer.rooms import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
