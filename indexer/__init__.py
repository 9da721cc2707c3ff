"""Files in, facts out: scanning, decoding, parsing, the catalog and the search index."""

import sys

if sys.hexversion < 0x030B0500:  # 3.11.5. Every other package imports this one before it compiles a pattern.
    from indexer.old_python import mend_possessive_quantifiers

    mend_possessive_quantifiers()
