"""What git is started with, so that no setting changes what it prints, and none starts a program.

Settings that say what a checkout is stay in force: which files are ignored, how lines end, and whose repos are safe.
"""

import os

GIT_SECONDS = 10.0
"""The time limit of a quick question that is asked before the workspace's own limit is known."""

# By their beginnings. A git hook exports the first few, which would point every call at the hook's own repo.
_DROPPED_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
    "GIT_CEILING_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_REFERENCE_BACKEND",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_REPLACE_REF_BASE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_ATTR_SOURCE",
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_REDIRECT_",
    "GIT_TRACE",
)

# In a session of its own, ssh has no terminal to ask on. These keep it and git from opening a window instead.
UNATTENDED = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LANGUAGE": "C",  # callers recognise some of git's messages
}

# A partial clone would fetch what it lacks. Only a recent git knows the first, and any git obeys the second.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}

NO_PROGRAMS = {
    "core.fsmonitor": "",  # an old git would take `false` for the name of a program
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
}

PLAIN_OUTPUT = {
    "color.diff": "false",
    "core.abbrev": "auto",
    "core.quotePath": "true",
    "core.useReplaceRefs": "true",
    "diff.algorithm": "myers",
    "diff.ignoreSubmodules": "none",
    "diff.indentHeuristic": "true",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renameLimit": "1000",
    "diff.renames": "true",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "mailmap.blob": "",
    "mailmap.file": os.devnull,
    "status.renameLimit": "1000",
    "status.renames": "true",
}


def dropped_variables() -> list[str]:
    """Those of our environment that git must not inherit."""
    return [name for name in os.environ if name.startswith(_DROPPED_VARIABLES) or name == "GIT_CONFIG"]


def as_options(settings: dict[str, str]) -> list[str]:
    """The options that override these settings, wherever they are made."""
    return [word for name, value in settings.items() for word in ("-c", f"{name}={value}")]
