"""What the teacher's tab is told as a room changes: a few counts, and whether the page must be drawn again."""

from ngram_explorer.rooms import desk
from ngram_explorer.storage import polls, sentences
from ngram_explorer.storage.digests import digest
from ngram_explorer.storage.rooms import Activity, Approval, Role, Room


def counts(room: Room) -> list[tuple[str, str]]:
    """Each is a number and what it counts. The browser writes them without a rerun."""
    phones, poll, waiting = len(room.phones()), polls.current(room), desk.waiting_count(room)
    found = [(str(phones), "phone" if phones == 1 else "phones")]
    if poll:
        found = [(f"{poll.counts().total()} of {phones}", "voted" if room.activity is Activity.GUESS else "answered")]
    return [*found, (str(waiting), "to approve")] if waiting else found


def stamps(room: Room) -> dict[str, str]:
    """Each changes when a page that shows that part of the room is out of date."""
    poll, approved = polls.current(room), sentences.having(room, Approval.APPROVED)
    stage = poll and (poll.id, poll.is_revealed, poll.is_shown)
    return {
        "room": digest([room.id, room.is_locked, room.activity, room.phones(Role.TEACHER), stage]),
        "answers": digest(poll.answers() if poll and (poll.is_shown or poll.is_revealed) else None),
        "corpus": digest([each.id for each in approved]),
    }


def status(owner: str) -> dict[str, object]:
    room = Room.owned_by(owner)
    return {"counts": counts(room), "stamps": stamps(room)} if room else {"counts": [], "stamps": {}}
