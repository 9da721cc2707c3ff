"""A program that stands in for `gws calendar events`. Events and calls are files in the profile."""

import datetime
import json
import os
import re
import sys

TIME = dict.fromkeys(("date", "dateTime", "timeZone"), str)
EVENT = dict.fromkeys(("id", "status", "summary", "location", "description"), str) | {
    "start": TIME,
    "end": TIME,
}


def fail(code, message, exit=1):
    print(json.dumps({"error": {"code": code, "message": message}}))
    sys.exit(exit)


def check(event):
    times = []
    for time in (event["start"], event["end"]):
        if len({"date", "dateTime"} & set(time)) != 1:
            fail(400, "Invalid start or end time.")
        times.append(datetime.datetime.fromisoformat(time.get("date") or time["dateTime"]))
        if "dateTime" in time and not times[-1].tzinfo and "timeZone" not in time:
            fail(400, "Missing time zone definition.")
    if ("date" in event["start"]) != ("date" in event["end"]) or times[0] >= times[1]:
        fail(400, "The specified time range is empty.")
    return event


def merged(old, patch):
    return old | {k: merged(old.get(k, {}), v) if isinstance(v, dict) else v for k, v in patch.items()}


def fits(value, schema):
    """gws refuses an unknown property, a wrong type and a null before it sends anything."""
    if not isinstance(schema, dict):
        return isinstance(value, schema)
    return isinstance(value, dict) and all(k in schema and fits(v, schema[k]) for k, v in value.items())


def answer(method, params, body, events):
    if method == "list":
        start, items = int(params.get("pageToken", 0)), list(events.values())
        more = {"nextPageToken": str(start + 1)} if start + 1 < len(items) else {}
        return {"items": items[start : start + 1], **more}
    id = params.get("eventId") or body["id"]
    if method == "insert":
        if not re.fullmatch("[a-v0-9]{5,1024}", id):
            fail(400, "Invalid resource id value.")
        if id in events:
            fail(409, "The requested identifier already exists.")
        events[id] = check(body | {"status": "confirmed"})
    elif id not in events:
        fail(404, "Not Found")
    elif method == "update":
        events[id] = check(body | {"id": id})
    elif method != "get":
        events[id] = check(merged(events[id], body or {"status": "cancelled"}))
    return None if method == "delete" else events[id]


def main():
    dotenv = os.path.exists(".env") and os.path.getsize(".env")
    os.chdir(os.environ["GOOGLE_WORKSPACE_CLI_CONFIG_DIR"])
    with open("calls.jsonl", "a") as file:
        variables = sorted(name for name in os.environ if name.startswith("GOOGLE_"))
        print(json.dumps({"arguments": sys.argv[1:], "variables": variables, "dotenv": dotenv}), file=file)
    service, resource, method, *rest = sys.argv[1:]
    options = {name: json.loads(value) for name, value in zip(rest[::2], rest[1::2], strict=True)}
    if (service, resource) != ("calendar", "events") or not set(options) <= {"--params", "--json"}:
        fail(400, "unrecognized arguments", exit=3)
    if "--json" in options and method not in ("insert", "patch", "update"):
        fail(400, "unexpected argument '--json' found", exit=3)
    if method not in ("list", "insert") and "eventId" not in options["--params"]:
        fail(400, "Required path parameter eventId is missing", exit=3)
    if not fits(options.get("--json", {}), EVENT):
        fail(400, "Request body failed schema validation", exit=3)
    with open("credentials.enc") as file:
        scope = file.read()
    if scope == "expired":
        fail(401, "Authentication failed", exit=2)
    if scope == "readonly" and method not in ("list", "get"):
        fail(403, "Request had insufficient authentication scopes.")
    with open("events.json") as file:
        calendars = json.load(file)
    if options["--params"]["calendarId"] not in calendars:
        fail(404, "Not Found")
    reply = answer(
        method, options["--params"], options.get("--json"), calendars[options["--params"]["calendarId"]]
    )
    with open("events.json", "w") as file:
        json.dump(calendars, file)
    print(json.dumps(reply, indent=2) if reply else "")


if __name__ == "__main__":
    main()
