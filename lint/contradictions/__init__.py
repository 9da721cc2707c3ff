"""Statements that disagree, found without a language model.

A note is cut into statements (`reading`), each statement into clauses (`tokens`, `clauses`), and each clause
into assertions of one value (`assertions`). With its subject an assertion is a claim (`claims`). Claims that
may be about one thing share a key in the `store`, and only those are compared (`matching`, `agreement`).
"""
