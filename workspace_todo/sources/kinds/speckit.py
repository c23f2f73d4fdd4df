"""spec-kit: `specs/003-login/tasks.md`."""

import os
from collections.abc import Iterable

from workspace_todo.errors import Refused
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.plan import Plan, plans_below
from workspace_todo.sources.source import Found
from workspace_todo.system.storage.files import read_regular

_MAX_FEATURE_BYTES = 64 * 1024


class SpecKitPlan(Plan):
    kind = "spec-kit"
    tool = "spec-kit"

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return [plan for folder in finder.folders("specs") for plan in plans_below(finder, folder)]

    def is_current(self) -> bool:
        folder = os.path.dirname(self.path)
        feature = f"{os.path.dirname(os.path.dirname(folder))}{os.sep}.specify{os.sep}feature.json"
        try:
            named = (os.access(feature, os.R_OK) and read_regular(feature, _MAX_FEATURE_BYTES)) or b""
        except (OSError, Refused):
            return False
        return os.fsencode(f'/{os.path.basename(folder)}"') in named
