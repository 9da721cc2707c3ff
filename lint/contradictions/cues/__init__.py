"""Facts in passing, in sentences too long or too free for `grammar`.

No parse is needed: a value takes its attribute from the nearest cue (`facets`), such as "died" for a date or
"rent" for a sum. That is less sure than a parse, so `evidence` weighs what else two such claims share.
"""
