"""The least that a Python program over Tantivy can do: it imports click and tantivy, and parses nothing."""

import os
from collections.abc import Iterator

import click
import tantivy


def files(vault: str) -> Iterator[str]:
    for folder, folders, names in os.walk(vault):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (os.path.join(folder, name) for name in names)


@click.command()
@click.argument("vault")
@click.argument("folder")
@click.argument("query", required=False)
def main(vault: str, folder: str, query: str | None) -> None:
    """Without QUERY, read every note into one stemmed field. With it, stat every file and run it."""
    if query is None:
        schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem").build()
        os.makedirs(folder, exist_ok=True)
        writer = tantivy.Index(schema, folder).writer()
        for path in files(vault):
            if path.endswith(".md"):
                with open(path, encoding="utf-8", errors="replace") as note:
                    writer.add_document(tantivy.Document(text=note.read()))
        writer.commit()
        writer.wait_merging_threads()
    else:
        newest = max(os.stat(path).st_mtime_ns for path in files(vault))
        index = tantivy.Index.open(folder)
        click.echo(f"{newest} {index.searcher().search(index.parse_query(query, ['text']), 10).hits}")


if __name__ == "__main__":
    main()
