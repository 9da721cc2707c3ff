"""The `llm` reviewer, and how it reaches a model: an endpoint, Ollama, Claude Code, Codex or a command."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from indexer.errors import VaultError
from vault_kit.changes import one_line, redact
from vault_kit.review.grounding import (
    HOW_TO_CORRECT,
    MAX_ANSWER_CHARACTERS,
    Correction,
    Rejected,
    check,
    items_of,
    parse,
)
from vault_kit.review.packs import Candidate, D, Kind, Pack, answer_schema, strict
from vault_kit.review.reviewers import Reviewer
from vault_kit.review.tokens import cut
from vault_kit.system import command_for

if TYPE_CHECKING:
    from vault_kit.review.run import Run

PAUSES = (1.0, 4.0)  # seconds before each further try
_LONGEST_PAUSE = 60.0
_SHOWN = ("guide", "context", "candidates", "related", "skipped")


def judge(run: Run, kind: Kind[D], pack: Pack) -> list[tuple[Candidate, D]]:
    """Raises ModelError when the model cannot be asked, and Rejected when its second answer fails too."""
    material = {key: value for key, value in pack.as_json().items() if key in _SHOWN}
    # Some servers only enforce the schema and never show it to the model.
    rules = f"{pack.instructions}\n\nanswer_schema: {json.dumps(pack.answer_schema)}"
    messages = [Message("system", rules), Message("user", json.dumps(material, ensure_ascii=False))]
    schema = strict(answer_schema(kind.decision))
    decisions = schema["properties"]["decisions"]
    decisions["minItems"] = decisions["maxItems"] = len(pack.candidates)
    decisions["items"]["properties"]["candidate_id"]["enum"] = [c.id for c in pack.candidates]
    reply = _ask(run.reviewer, messages, schema)
    try:
        return check(run, kind, pack, parse(kind.decision, reply))
    except Rejected as rejected:
        first = items_of(reply) if kind.is_correctable and rejected.names_fields else []
        again = HOW_TO_CORRECT if first else "Send the whole answer again."
        messages += [
            Message("assistant", cut(reply, run.reviewer.pack_tokens // 2)),
            Message("user", f"{rejected}\n{again} Leave out what you cannot support."),
        ]
    reply = _ask(
        run.reviewer, messages, strict(answer_schema(Correction, "corrections")) if first else schema
    )
    return check(run, kind, pack, parse(kind.decision, {"decisions": items_of(reply, first)}))


def _ask(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    ask = backend_for(reviewer)
    for pause in PAUSES:
        try:
            return ask(reviewer, messages, schema)
        except ModelError as error:
            if not error.is_passing:
                raise
            sleep(min(max(pause, error.wait), _LONGEST_PAUSE))
    return ask(reviewer, messages, schema)


REVIEWING = "VK_REVIEWING"  # set for a program that reviews, so that vault-kit's hooks in it stay silent
OPENING = "[vault-kit review]"  # starts its prompt, so that the conversation is never archived
_PASSING = (408, 409, 425, 429, 500, 502, 503, 504, 529)
# Codex has no one switch for its tools. As settings, unlike with --disable, names that it lacks are ignored.
_CODEX_FEATURES = """apps browser_use code_mode code_mode_only computer_use goals hooks image_generation
js_repl memories multi_agent multi_agent_v2 plugins shell_snapshot shell_tool sleep_tool tool_suggest
unified_exec view_image"""
_CODEX_OFF = (
    *(f"features.{name}=false" for name in _CODEX_FEATURES.split()),
    "agents.enabled=false",
    "notify=[]",
    "skills.include_instructions=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "web_search=disabled",
)
# Its catalogue of models gives each one further tools, which no setting takes away.
_CODEX_MODEL: dict[str, object] = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "multi_agent_version": None,
    "supports_search_tool": False,
    "tool_mode": None,
}
_LARGEST_REPLY = 4 * MAX_ANSWER_CHARACTERS


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class ModelError(VaultError):
    """The model could not be asked. `is_passing` says that a later try may work, after `wait` seconds."""

    def __init__(self, message: str, *, is_passing: bool = False, wait: float = 0, status: int = 0) -> None:
        super().__init__(one_line(redact(message)[0], 400))
        self.is_passing = is_passing
        self.wait = wait
        self.status = status


Backend = Callable[[Reviewer, list[Message], dict[str, Any]], str]


def backend_for(reviewer: Reviewer) -> Backend:
    named: dict[str, Backend] = {"claude": _claude, "codex": _codex, "ollama": _ollama}
    return named.get(reviewer.settings.use) or (_command if reviewer.settings.command else _endpoint)


def _endpoint(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    url = reviewer.settings.endpoint.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    shape = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    plain = {"model": reviewer.settings.model, "messages": [message._asdict() for message in messages]}
    # Reasoning models refuse the first set of options, and some hosts refuse a schema.
    bodies: list[dict[str, Any]] = [
        {**plain, "response_format": shape, "temperature": 0},
        {**plain, "response_format": shape},
    ]
    for body in bodies:
        try:
            return _reply(_post(reviewer, url, body), "choices", 0)
        except ModelError as error:
            if error.status not in (400, 422):
                raise
    return _reply(_post(reviewer, url, plain), "choices", 0)


def _ollama(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    """Only Ollama's own API can set the context size; through /v1 it cuts a long pack without a word."""
    base = reviewer.settings.address.rstrip("/").removesuffix("/v1")
    body = {
        "model": reviewer.settings.model,
        "messages": [message._asdict() for message in messages],
        "format": schema,
        "stream": False,
        "options": {"temperature": 0, "num_ctx": 2 * reviewer.pack_tokens},
    }
    return _reply(_post(reviewer, f"{base}/api/chat", body))


def _reply(data: dict[str, Any], *keys: str | int) -> str:
    """Held to a schema, a reasoning model's answer may come as its reasoning."""
    content = _field(data, *keys, "message", "content").strip()
    if "length" not in (_field(data, *keys, "finish_reason"), _field(data, *keys, "done_reason")):
        thoughts = (_field(data, *keys, "message", key) for key in ("reasoning_content", "thinking"))
        return content or "".join(thoughts)
    if not content or (content.startswith("<think>") and "</think>" not in content):
        raise ModelError(
            "the model ran out of tokens while reasoning. Give it a larger context on its server "
            "(for Ollama, raise reviewer.pack_tokens), or choose a model that reasons less"
        )
    return content


def _claude(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    model = ["--model", reviewer.settings.model] if reviewer.settings.model else []
    command = ["claude", "-p", f"{OPENING} Answer as stdin asks.", "--output-format", "json", *model]
    command += ["--json-schema", json.dumps(schema), "--no-session-persistence"]
    command += ["--tools", "", "--strict-mcp-config"]  # --tools covers only those that are built in
    try:
        output = _run(reviewer, [*command, "--safe-mode"], messages)
    except ModelError as error:
        if "safe-mode" not in str(error):
            raise
        older = ["--settings", '{"disableAllHooks":true}']
        output = _run(reviewer, command + older, messages)
    result = _decoded(output, "claude")
    if result.get("is_error") or result.get("subtype") != "success":
        raise ModelError(f"claude gave no answer: {result.get('result') or result.get('subtype')}")
    return (
        json.dumps(result["structured_output"]) if "structured_output" in result else _field(result, "result")
    )


def _codex(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    model = ["--model", reviewer.settings.model] if reviewer.settings.model else []
    command = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", *model]
    off = [word for setting in _CODEX_OFF for word in ("-c", setting)]
    # Servers go by name: --ignore-user-config would drop the provider too, and send the notes to another.
    servers = _run(reviewer, ["codex", "mcp", "list", "--json", *off], [])
    catalogue = _run(reviewer, ["codex", "debug", "models", *off], [])
    try:
        names = [json.dumps(server["name"], ensure_ascii=False) for server in json.loads(servers)]
        models = [entry | _CODEX_MODEL for entry in json.loads(catalogue)["models"]]
    except (ValueError, LookupError, TypeError):
        raise ModelError(
            "codex did not list its servers and models, so its tools cannot be turned off"
        ) from None
    command += [*off, "-c", "mcp_servers={" + ",".join(f"{name}={{enabled=false}}" for name in names) + "}"]
    with tempfile.TemporaryDirectory(prefix="vk-models-", ignore_cleanup_errors=True) as folder:
        file = Path(folder, "models.json")
        file.write_text(json.dumps({"models": models}), encoding="utf-8")
        command += ["-c", f"model_catalog_json={json.dumps(str(file), ensure_ascii=False)}"]
        return _run(reviewer, [*command, "--output-schema", "schema.json", "-"], messages, schema)


def _command(reviewer: Reviewer, messages: list[Message], schema: dict[str, Any]) -> str:
    return _run(reviewer, reviewer.settings.command, messages, schema)


def _post(reviewer: Reviewer, url: str, body: dict[str, Any]) -> dict[str, Any]:
    import httpx

    settings = reviewer.settings
    key = os.environ.get(settings.api_key_env, "").strip() if settings.api_key_env else ""
    if settings.api_key_env and not (key and key.isascii() and key.isprintable()):
        raise ModelError(f"the variable {settings.api_key_env} should hold the endpoint's key, and does not")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    deadline, data = monotonic() + settings.timeout, bytearray()
    try:
        is_local = httpx.URL(url).host in ("localhost", "127.0.0.1", "::1")  # never through a proxy
        with httpx.stream(
            "POST", url, json=body, headers=headers, timeout=settings.timeout, trust_env=not is_local
        ) as response:
            for chunk in response.iter_bytes():
                data += chunk
                if monotonic() > deadline:
                    raise httpx.ReadTimeout("")
                if len(data) > _LARGEST_REPLY:
                    raise ModelError(f"{url} sent a reply that is too long")
    except httpx.TimeoutException:
        raise _timed_out(url, reviewer) from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise ModelError(f"the endpoint {url} is not an http or https address") from None
    except httpx.HTTPError as error:
        raise ModelError(f"cannot reach {url}: {error}", is_passing=True) from None
    text, status = data.decode(errors="replace"), response.status_code
    if not response.is_success:
        wait = response.headers.get("Retry-After", "")
        raise ModelError(
            f"{url} answered {status}: {text.replace(key, 'REDACTED') if key else text}",
            is_passing=status in _PASSING,
            wait=float(wait) if wait.isdecimal() else 0,
            status=status,
        )
    return _decoded(text, url)


def _run(
    reviewer: Reviewer, command: list[str], messages: list[Message], schema: dict[str, Any] | None = None
) -> str:
    """Run in a folder that holds only schema.json. The notes go on stdin, never into an argument."""
    program = shutil.which(os.path.expanduser(command[0]))
    if program is None:
        raise ModelError(f"the program {command[0]} was not found; install it or choose another reviewer")
    prompt = "\n\n".join([OPENING, *(f"## {message.role}\n{message.content}" for message in messages)])
    # Even with no tools, Claude Code attaches the file at @PATH, and Codex the skill at $NAME. The notes
    # stand in JSON strings, where an escape means the same.
    prompt = re.sub(r"@|\$(?=[^\W\d])", lambda mark: f"\\u{ord(mark[0]):04x}", prompt)
    with tempfile.TemporaryDirectory(prefix="vk-review-", ignore_cleanup_errors=True) as folder:
        if schema:
            Path(folder, "schema.json").write_text(json.dumps(schema), encoding="utf-8")
        try:
            process = subprocess.Popen(
                command_for(os.path.abspath(program), command[1:]),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env={**os.environ, REVIEWING: "1"},
                start_new_session=True,
            )
        except OSError as error:
            raise ModelError(f"cannot run {command[0]}: {error.strerror}") from None
        except VaultError as error:
            raise ModelError(str(error)) from None
        try:
            output, errors = process.communicate(prompt.encode(), timeout=reviewer.settings.timeout)
        except subprocess.TimeoutExpired:
            raise _timed_out(command[0], reviewer) from None
        finally:
            _stop(process)
    if process.returncode:
        said = (errors.strip() or output.strip()).decode(errors="replace")[-300:]
        raise ModelError(f"{command[0]} ended with code {process.returncode}: {said}")
    return output.decode(errors="replace")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End a program that is still running, with whatever it started."""
    if process.returncode is None:
        with suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _timed_out(who: str, reviewer: Reviewer) -> ModelError:
    return ModelError(f"{who} gave no answer in {reviewer.settings.timeout:g} s; raise reviewer.timeout")


def _decoded(text: str, who: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    raise ModelError(f"{who} did not answer with a JSON object: {text[:100]}")


def _field(data: Any, *keys: str | int) -> str:
    """A refusal has no content. It then fails as any empty answer does."""
    try:
        for key in keys:
            data = data[key]
    except (LookupError, TypeError):
        return ""
    return data if isinstance(data, str) else ""
