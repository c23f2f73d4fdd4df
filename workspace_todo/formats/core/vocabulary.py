"""The words that tell a task from a document's own structure. All are in lower case."""

import re
from functools import lru_cache


def in_order(text: str) -> tuple[str, ...]:
    """The phrases between its commas."""
    return tuple(phrase.strip() for phrase in text.split(","))


def _listed(text: str) -> frozenset[str]:
    return frozenset(in_order(text))


# What stands under these is never work to do.
ABOUT_THE_FILE = _listed(
    "legend, key, table of contents, contents, toc, index, references, reference, links, resources, see also, "
    "further reading, contributing, how to contribute, get involved, feedback, license, licence, credits, "
    "acknowledgements, acknowledgments, how to use, how to use this file, how to read this, how this works, format, "
    "task format, task states, statuses, conventions, definitions, priority definitions, priority levels, "
    "principles, core principles, guiding principles, philosophy, disclaimer, process, "
    "vision, mission, glossary, contact, questions, about, changelog, history, revision history, 目录, 图例, 说明"
)
# The parts of one task's description, of the document, or of a manual.
STOCK = (
    ABOUT_THE_FILE
    | _listed(
        "quick start, quickstart, getting started, usage, basic usage, commands, available commands, available tasks, "
        "examples, example, faq, installation, install, options, flags, fields, parameters, arguments, configuration, "
        "syntax, troubleshooting, prerequisites, design rationale, how it works, best practices, api reference, tips"
    )
    | _listed(
        "goal, goals, objective, objectives, purpose, overview, summary, executive summary, introduction, background, "
        "context, motivation, rationale, why, what, how, problem, the problem, problem statement, issue, solution, "
        "proposed solution, proposal, approach, design, architecture, implementation, implementation plan, "
        "implementation notes, implementation details, implementation steps, steps, plan, details, description, "
        "before, after, benefits, pros, cons, risks, risk, trade offs, tradeoffs, alternatives, impact, scope, "
        "requirements, acceptance criteria, success criteria, success metrics, definition of done, verification, "
        "validation, test plan, files, files to modify, files changed, affected files, changes, dependencies, "
        "notes, note, technical notes, technical details, remarks, status, current status, current state, "
        "current behavior, current behaviour, expected behavior, expected behaviour, root cause, fix, workaround, "
        "progress, statistics, timeline, schedule, estimate, effort, priority, priorities, rollback strategy, "
        "rollback plan, rollback, open questions, decisions, conclusion, appendix, related, related issues, "
        "deliverables, outcome, result, results, parallelization opportunities, 目标, 背景, 概述, 备注, 总结, 参考, "
        "architecture decisions, design decisions, key decisions, 决策, 架构决策, 设计决策"
    )
)
REMARKS = STOCK - {"goals", "objectives", "plan", "priorities", "issue", "steps", "implementation plan", "details"}
"""Those of them that are seldom over work."""
# Headings under which tasks are filed, though they say nothing of their state.
FILING = _listed(
    "bugs, bug fixes, fixes, features, new features, enhancements, improvements, ideas, issues, known issues, misc, "
    "miscellaneous, other, others, general, future, future work, future ideas, later, someday, maybe, now, soon, "
    "current, upcoming, short term, near term, medium term, mid term, long term, nice to have, wishlist, roadmap, "
    "tech debt, technical debt, critical, urgent, high, medium, low, icebox"
)
# Labels that follow a heading which is a task.
TASK_FIELDS = _listed(
    "what, why, priority, effort, depends on, blocked by, completed, status, description, problem, solution, fix, "
    "goal, files, file, changes, context, owner, assignee, estimate, severity, impact, location, issue, action, "
    "acceptance criteria, size, complexity, dependencies, due, type, 状态, 优先级, 问题, 描述"
)
_VERBS = _listed(
    "add, adopt, align, allow, apply, audit, automate, avoid, build, bump, bundle, cache, change, check, clean, "
    "complete, configure, consider, consolidate, convert, create, decide, decouple, define, delete, deploy, "
    "deprecate, design, detect, disable, display, document, drop, eliminate, enable, enforce, enhance, ensure, "
    "evaluate, expand, explore, export, expose, extend, extract, figure, find, finish, fix, generate, get, handle, "
    "harden, hide, implement, import, improve, include, increase, install, integrate, introduce, investigate, let, "
    "look, make, merge, migrate, move, optimise, optimize, persist, port, prepare, prevent, provide, publish, "
    "rebuild, redesign, reduce, refactor, release, remove, rename, reorganize, replace, research, resolve, "
    "restructure, rethink, review, revisit, rework, rewrite, run, save, send, separate, set, setup, ship, show, "
    "simplify, speed, split, standardize, stop, store, support, switch, test, track, try, unify, update, upgrade, "
    "use, validate, verify, wire, write"
)
_SMALL_WORDS = (
    "about|after|all|and|around|at|before|behind|beyond|but|by|for|from|how|if|in|inside|into|not|of|on|only|or|over|"
    "to|under|what|when|where|who|why|with|without|option|part|phase|plan|step|tier"
)
_NO_VERB = rf"^(?:{_SMALL_WORDS}|.)$|ing$|ed$|[^s]s$|[^a-z]"
_NO_WORK = (
    r"\b(?:out of scope|not in scope|non goals?|anti goals|not (?:planned|doing)|(?:won t|will not) (?:do|fix|build)"
    r"|what works)\b"
    r"|(?:strengths|principles|(?:execution|implementation|suggested|recommended) order|success (?:criteria|metrics))$"
)
_A_LIST = r"\b(?:to ?dos?|tasks|road ?map|backlog|plan(?:s|ned)?|ideas|issues|work|future|next|upcoming)\b"
_LONGEST_LABEL = 7
_THIS_FILE = r"\bthis (?:file|document|list|page|roadmap|backlog)$|^contributing to "
_CRITERIA = (
    r"(?:criteria|definition of done|quality gates?|success metrics|(?:complete|done) when)(?: for .*)?$"
    r"|\b(?:test|testing|qa|review|verification|validation|deployment|release|production) check ?list$"
)
_WHAT_IS_EXPLAINED = r"(?:status|state|priority|column|emoji|symbol|size|effort|task|entry)"
_AN_EXPLANATION = r"(?:key|definitions|descriptions|meanings|conventions?|guidelines)"
_A_LEGEND = (
    rf"(?:\w+ ){{0,2}}legend|图例|(?:{_WHAT_IS_EXPLAINED} ){{1,2}}{_AN_EXPLANATION}"
    r"|task (?:states|statuses|format)|status values"
)


@lru_cache(maxsize=256)  # each title is held against many rules in a row
def words_of(title: str) -> tuple[str, ...]:
    """Without its markup, its emoji, a remark in brackets, and a number in front."""
    plain = re.sub(r"\([^()]*\)|^[\W_]*[0-9][0-9.]*[.):]?\s", " ", title[:200].lower())
    return tuple(re.findall(r"[^\W_]+", plain))


def phrase_of(title: str) -> str:
    return " ".join(words_of(title))


def is_about_the_file(title: str) -> bool:
    phrase = phrase_of(title)
    names_the_file = re.search(_THIS_FILE, phrase) is not None and not starts_with_a_verb(title)
    return phrase in ABOUT_THE_FILE or names_the_file or names_a_legend(title)


def says_no_work(title: str) -> bool:
    """Such as `Out of scope` or `Strengths`. An order of work only repeats what stands elsewhere."""
    is_a_label = length_in_words(title) <= _LONGEST_LABEL and not starts_with_a_verb(title)
    return is_a_label and re.search(_NO_WORK, phrase_of(title)) is not None


def names_criteria(title: str) -> bool:
    """Such as `Exit criteria` or `Review checklist`: its boxes say what should hold, and not what to do."""
    return re.search(_CRITERIA, phrase_of(title)) is not None


def names_a_list(title: str) -> bool:
    """Such as `Product roadmap` or `Things to do`: what stands under it is work."""
    return re.search(_A_LIST, phrase_of(title)) is not None and not starts_with_a_verb(title)


def names_a_legend(title: str) -> bool:
    """Such as `Legend` or `Status definitions`: it says how tasks are written here."""
    return re.fullmatch(_A_LEGEND, phrase_of(title)) is not None and not starts_with_a_verb(title)


def starts_with_a_verb(title: str) -> bool:
    words = words_of(title)
    if len(words) < 2:
        return False
    # No list has every verb, but little else stands before an article: "Oil the hinge".
    takes_an_object = len(words) > 2 and words[1] in ("the", "a", "an") and not re.search(_NO_VERB, words[0])
    return words[0] in _VERBS or takes_an_object


def is_a_placeholder(text: str) -> bool:
    """What people write in a list that is empty."""
    return len(text) < 30 and phrase_of(text) in ("none", "none yet", "nothing", "nothing yet", "n a", "tbd")


def length_in_words(text: str) -> int:
    """Chinese and Japanese have no spaces, and about two characters to a word."""
    return len(words_of(text)) + sum("\u3040" <= character <= "\u9fff" for character in text[:200]) // 2
