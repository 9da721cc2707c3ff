"""Statements that disagree, found without a language model.

A note is cut into statements (`reading`). Two readers make assertions of them, each of one value: `grammar`
parses short statements, and `cues` picks facts out of any sentence. With its subject an assertion is a claim
(`claims`). Claims that may be about one thing share a key in the `store`, and only those are compared
(`matching`). `possible` is the wide list, which needs no claims.
"""
