"""Tools' arguments, with the descriptions and limits that an agent sees.

None may be nullable, or offer "" as a choice: for one such schema, Gemini refuses every request.
"""

from typing import Annotated

from pydantic import Field

Note = Annotated[
    str,
    Field(min_length=1, max_length=1000, description="A vault path, a note's name, an alias or a [[link]]."),
]
Words = Annotated[str, Field(min_length=1, max_length=1000)]
Text = Annotated[str, Field(min_length=1, max_length=20_000)]
Name = Annotated[str, Field(max_length=200)]
Names = Annotated[tuple[Words, ...], Field(max_length=50)]
Lines = Annotated[tuple[Text, ...], Field(max_length=20)]
Limit = Annotated[int, Field(ge=1, le=50, description="How many results at most.")]
Project = Annotated[str, Field(max_length=80, description="The name of the repository that you work in.")]
