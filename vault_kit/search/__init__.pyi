from .queries import best_mode as best_mode
from .queries import matching_paths as matching_paths
from .queries import passages as passages
from .queries import search as search
from .queries import similar as similar
from .results import Hit as Hit
from .results import PassageHit as PassageHit
from .results import SearchResults as SearchResults
