"""How much each kind of line matters. When a brief is over its budget, lines go from the bottom of this table up.

The table does not order the brief itself: its sections always stand in one order.
"""

from enum import IntEnum, auto


class Rank(IntEnum):
    TASK_AND_REPO = auto()
    CAUTION = auto()
    """That the lead is only on offer, that the work has moved, that the caller stands elsewhere."""
    REQUEST = auto()
    CONVERSATION = auto()
    """The rest of what was said. It is fitted to a share of its own first, so it never crowds out what follows."""
    NEXT_STEP = auto()
    LAST_FILES = auto()
    FAILED_COMMAND = auto()
    DECISION = auto()
    CONTEXT = auto()
    UNCOMMITTED = auto()
    ERROR = auto()
    INSTRUCTIONS = auto()

    PART_OF = auto()
    CHECKPOINT = auto()
    NOTED_STATE = auto()
    """The first item of the progress, the last exchange, and what is pending."""
    PLANNED_STEP = auto()
    BLOCKER = auto()
    CHECKLIST = auto()
    # Long quotes are shortened before anything above this line is dropped.
    COMMITS = auto()
    COMMANDS = auto()
    OLDER_DECISION = auto()
    MORE_FILES = auto()
    MORE_NOTED = auto()
    """The other items of whatever has its first above."""
    GIT_DRIFT = auto()
    NOTES = auto()
    NEIGHBOURS = auto()
    """Steps, siblings, and the tasks that need this one."""
    FINISHED_NEIGHBOURS = auto()
    OTHERS_WORK = auto()
    OLD_MARKS = auto()
    READY = auto()
    RECENTLY_DONE = auto()
    OTHER_REPOS = auto()


WORTH_SHORTER_QUOTES = Rank.CHECKLIST
