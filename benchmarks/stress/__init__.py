"""Trials that take too long for the tests. docs/reliability.md has the method and the results.

A trial is a module here that defines `run(lab: Lab) -> None`. It prints its figures and tells `lab.check`
what must hold. Modules whose names start with `_` are helpers.
"""
