"""Todoist's API v1 as documented, with its limits."""

import datetime

from tests.vault_kit.send.loopback import Refusal, Service, paged, require, units

NOW = "2026-01-02T03:04:05Z"
TASK = {
    "description": "", "project_id": "inbox", "section_id": None, "parent_id": None, "labels": [],
    "priority": 1, "due": None, "deadline": None, "duration": None, "is_collapsed": False, "child_order": 1,
    "responsible_uid": None, "assigned_by_uid": None, "completed_at": None, "added_by_uid": "1",
    "added_at": NOW, "updated_at": NOW,
}  # fmt: skip
PROJECT = {
    "description": "", "child_order": 1, "color": "grey", "is_collapsed": False, "is_shared": False,
    "is_favorite": False, "is_archived": False, "can_assign_tasks": False, "view_style": "list",
    "created_at": NOW, "updated_at": NOW,
}  # fmt: skip


class Todoist(Service):
    def __init__(self):
        super().__init__()
        self.tasks, self.made = {}, 0
        self.projects = {"inbox": "Inbox", **{f"x{n}": f"Other {n}" for n in range(3)}, "p7": "Bees"}

    def error(self, status, message):
        extra = {"retry_after": self.retry_after} if status == 429 else {}
        return status, {"error": message, "http_code": status, "error_extra": extra}, {}

    def handle(self, request):
        parts = request.path.removeprefix("/api/v1/").split("/")
        match request.method, *parts:
            case "GET", "projects":
                return self.listed(
                    [PROJECT | {"id": k, "name": v} for k, v in self.projects.items()], request
                )
            case "GET", "tasks":
                return self.listed([t for t in self.tasks.values() if not t["completed_at"]], request)
            case "GET", "tasks", "completed", "by_completion_date":
                return self.listed([t for t in self.tasks.values() if t["completed_at"]], request, "items")
            case "POST", "tasks":
                return self.add(request.body)
        require(parts[1] in self.tasks, "Task not found", 404)
        task = self.tasks[parts[1]]
        match request.method, *parts[2:]:
            case ("GET",):
                return task
            case ("POST",) | ("POST", "move"):
                return self.change(task, request.body)
            case "POST", "close":
                return self.close(task)
            case ("DELETE",):
                return self.tasks.pop(task["id"])
        raise Refusal(404, "no such route")

    def listed(self, items, request, name="results"):
        """Pages are shorter than asked for, which the API allows."""
        size = int(request.query.get("limit", 50))
        require(size <= 200, "limit")
        results, cursor = paged(items, request.query.get("cursor"), min(size, 3), 200)
        return {name: results, "next_cursor": cursor}

    def add(self, fields):
        self.made += 1
        task = self.change(TASK | {"id": f"6X{self.made}"}, fields)
        self.tasks[task["id"]] = task
        return task

    def change(self, task, fields):
        new = task | {key: value for key, value in fields.items() if key in TASK or key == "content"}
        require(1 <= units(new["content"]) <= 500 and units(new["description"]) <= 16383, "text too long")
        require(new["priority"] in (1, 2, 3, 4) and new["project_id"] in self.projects, "invalid argument")
        if said := fields.get("due_date") or fields.get("due_string"):
            day = fields.get("due_date", "2026-05-08")
            new["due"] = {"date": day, "string": said, "is_recurring": said.startswith("every")}
        task.update(new)
        return task

    def close(self, task):
        if task["due"] and task["due"]["is_recurring"]:
            day = datetime.date.fromisoformat(task["due"]["date"]) + datetime.timedelta(days=7)
            task["due"] = task["due"] | {"date": str(day)}
        else:
            task["completed_at"] = NOW
        return {}
