from vault_kit.memory.records.notes import as_body


def test_a_copied_note_keeps_the_fences_inside_its_code():
    written = "# Template\n\n````md\n```sh\nmake\n```\n~~~\n````\n"
    assert as_body(written) == "## Template\n\n````\n```sh\nmake\n```\n~~~\n````"
