"""Stands in for `claude` and `codex`, by the name that it is run under, and refuses what they refuse.

The real ones would run with tools, or attach what a prompt mentions. This one fails instead.
"""

import argparse
import json
import os
import re
import sys
import tomllib
from pathlib import Path

import jsonschema


def options(flags, **valued):
    parser = argparse.ArgumentParser(allow_abbrev=False, exit_on_error=False)
    for flag in flags.split():
        parser.add_argument(flag, action="store_true")
    for name, rules in valued.items():
        parser.add_argument(("-" if len(name) == 1 else "--") + name.replace("_", "-"), **rules)
    parser.add_argument("words", nargs="*")
    given, unknown = parser.parse_known_intermixed_args()
    return sys.exit(f"error: unknown option '{unknown[0]}'") if unknown else given


def whole(value, schema):
    """A model that is held to the schema gives every field."""
    if schema.get("type") == "object":
        return {name: whole((value or {}).get(name), part) for name, part in schema["properties"].items()}
    if schema.get("type") == "array":
        return [whole(item, schema["items"]) for item in value or ()]
    empty = {"string": "", "boolean": False, "integer": 0, "number": 0}.get(schema.get("type"))
    return schema.get("enum", [empty])[0] if value is None else value


def answer(schema, mention):
    prompt = sys.stdin.buffer.read().decode()
    assert os.environ["VK_REVIEWING"] == "1" and prompt.startswith("[vault-kit review]")
    assert set(os.listdir()) <= {"schema.json"} and "Heron" not in " ".join(sys.argv)
    assert not re.search(mention, prompt)
    decision = {"candidate_id": re.search('"id": "(.*?)"', prompt)[1], **json.loads(os.environ["DECISION"])}
    jsonschema.validate(reply := whole({"decisions": [decision]}, schema), schema)
    return reply


def claude():
    given = options(
        "-p --no-session-persistence --strict-mcp-config" + " --safe-mode" * ("OLDER" not in os.environ),
        output_format={"choices": ["text", "json", "stream-json"]},
        json_schema={"type": json.loads},
        settings={"type": json.loads, "default": {}},
        tools={},
        model={},
    )
    assert given.p and given.tools == "" and given.strict_mcp_config
    assert getattr(given, "safe_mode", False) or given.settings["disableAllHooks"]
    return {"subtype": "success", "structured_output": answer(given.json_schema, r"\s@\S")}


def codex():
    given = options(
        "--json --ephemeral --skip-git-repo-check",
        sandbox={"choices": ["read-only", "workspace-write", "danger-full-access"]},
        output_schema={"type": Path},
        c={"action": "append"},
        model={},
    )
    settings = dict(setting.split("=", 1) for setting in given.c)
    if given.words == ["mcp", "list"]:
        return [{"name": "vault-kit"}]
    if given.words == ["debug", "models"]:
        return {"models": [{"tool_mode": "code"}]}
    assert given.words == ["exec", "-"] and given.skip_git_repo_check
    assert tomllib.loads(f"is = {settings['mcp_servers']}")["is"] == {"vault-kit": {"enabled": False}}
    (model,) = json.loads(Path(json.loads(settings["model_catalog_json"])).read_bytes())["models"]
    assert model["tool_mode"] is None and settings["features.shell_tool"] == "false"
    return answer(json.loads(given.output_schema.read_bytes()), r"\$[a-z]")


if __name__ == "__main__":
    print(json.dumps({"claude": claude, "codex": codex}[Path(sys.argv[0]).stem]()))
