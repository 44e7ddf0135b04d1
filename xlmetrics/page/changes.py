"""What each thing that the user can do makes of the job. `Change` in `web/calls.ts` lists them."""

from xlmetrics.page import column_roles, file_roles, row_choices
from xlmetrics.page.job import File, FileRole, Job, Json
from xlmetrics.page.session import Progress, session_of
from xlmetrics.settings import DECLARED, Takes
from xlmetrics.settings.typed import Value, from_line

#: Settings of these kinds point into a sheet, and mean nothing on another.
_ON_A_SHEET = (Takes.COLUMN, Takes.ROWS, Takes.RANGE, Takes.PERIOD)
_ALSO_ON_A_SHEET = ("focus", "direction", "actual_label", "actual_holds", "negate")


def applied(job: Job, change: Json, progress: Progress) -> Job:
    match change:
        case {"kind": "open", "files": files, "add": add}:
            progress(f"Reading {', '.join(each['name'] for each in files)}")
            return file_roles.with_files(job, [File(f["id"], f["name"]) for f in files], add=add)
        case {"kind": "file role", "id": number, "role": role}:
            return file_roles.with_role(job, number, FileRole(role))
        case {"kind": "remove", "id": number}:
            return file_roles.without(job, number)
        case {"kind": "setting", "name": name, "line": line}:
            return job.changed(_stale_after(name) | {name: from_line(DECLARED[name], line)})
        case {"kind": "reset"}:
            return Job(job.files)
        case {"kind": "none"}:
            return job
    session = session_of(job, progress)  # The others are about what the screen shows.
    match change:
        case {"kind": "answer", "question": question, "answer": number}:
            answer = session.questions[question].answers[number]
            answered = answer.applied_to(session.given)
            return job.changed({name: getattr(answered, name) for name in answer.changes})
        case {"kind": "role", "sheet": at, "column": number, "role": role}:
            return job.changed(column_roles.with_role(session, session.sheets[at], number, role))
        case {"kind": "row", "sheet": at, "row": row, "scored": False}:
            return job.changed(row_choices.with_row_left_out(session, session.sheets[at], row))
        case {"kind": "row", "sheet": at, "row": row}:
            # It takes back the user's own word first, and overrules the proposer only if need be.
            job = job.changed(row_choices.with_row_not_skipped(session, session.sheets[at], row))
            session = session_of(job, progress)
            return job.changed(row_choices.with_row_kept(session, session.sheets[at], row))
    raise ValueError(f"No such change: {change}")


def _stale_after(name: str) -> dict[str, Value]:
    """The settings that become open again when this one changes."""
    if DECLARED[name].takes is not Takes.SHEET or DECLARED[name].many:
        return {}
    return {n: None for n, s in DECLARED.items() if s.takes in _ON_A_SHEET or n in _ALSO_ON_A_SHEET}
