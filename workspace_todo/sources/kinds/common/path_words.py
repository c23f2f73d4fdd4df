"""What the words in a Markdown file's path say that it is. Paths are relative to the repo."""

import posixpath
import re

# These are held against the words of one part of the path, in lower case and without its numbers.
_LIST = r"plan|roadmap|backlog|todos?|to do|tasks"
_RECORD = r"progress|priorities|milestones|next steps|(?:project |implementation |^)status"
_NAME_OF_A_PLAN = rf"(?:{_LIST})\b.*|(?:.* )?(?:{_LIST}|{_RECORD})"
_FOLDER_OF_PLANS = r"(?:.* )?(?:plans?|planning|roadmap|backlog|todos?|tasks|milestones|sprints)"
_FOLDER_OF_FINISHED = r"archived?|archives|completed?|done|old|deprecated|history|transcripts|chats"
_A_VERSION = r"(?<![a-zA-Z])[vV][0-9]+[._][0-9]"
_SAMPLE = r"templates?|examples?|samples?|fixtures?|boilerplate"
_CRITERIA = r"\b(?:requirements|prd|spec|specification|research|validation|verification|report|summary)$"
_HOW_TO = (
    r"\b(?:check ?lists?|guides?|guidelines|how ?to|tutorials?|quick ?start|getting started|contributing|setup"
    r"|install(?:ation|ing)?|releas(?:e|ing)|deploy(?:ment|ing)?|testing|runbooks?|playbooks?|workflow|troubleshooting"
    r"|instructions|conventions|standards|prompt|skill|changelog)\b"
)


class PathWords:
    def __init__(self, path: str) -> None:
        parts = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", posixpath.splitext(path)[0]).lower().split("/")
        *self._folders, self._name = (" ".join(re.findall(r"[^\W\d_]{2,}", part)) for part in parts)
        self._has_a_version = re.search(_A_VERSION, posixpath.basename(path)) is not None
        self.is_a_readme = self._name in ("readme", "index")

    @property
    def has_the_name_of_a_plan(self) -> bool:
        """Or of a record of progress."""
        return re.fullmatch(_NAME_OF_A_PLAN, self._name) is not None

    @property
    def is_a_plan(self) -> bool:
        """By its name, or by its folder's."""
        is_among_plans = bool(self._folders and re.fullmatch(_FOLDER_OF_PLANS, self._folders[-1]))
        return self.has_the_name_of_a_plan or (is_among_plans and not self.is_a_readme)

    @property
    def is_a_current_plan(self) -> bool:
        """One that is named for a version is often a copy of how things stood at that release."""
        return self.is_a_plan and not self._has_a_version

    @property
    def is_a_how_to(self) -> bool:
        return not self.is_a_plan and any(re.search(_HOW_TO, part) for part in (*self._folders, self._name))

    @property
    def holds_criteria(self) -> bool:
        """Its boxes say what should hold, or what was checked. The work on that is listed elsewhere."""
        return self.is_a_how_to or (not self.has_the_name_of_a_plan and re.search(_CRITERIA, self._name) is not None)

    @property
    def is_put_away(self) -> bool:
        return any(re.fullmatch(_FOLDER_OF_FINISHED, folder) for folder in self._folders)

    @property
    def is_a_sample(self) -> bool:
        """The word counts only at either end of a part: `fix-template-cache.md` is about templates, and is none."""
        parts = (*self._folders, self._name)
        return any(re.fullmatch(rf"(?:{_SAMPLE})(?: .*)?|.* (?:{_SAMPLE})", part) for part in parts)
