"""What wtodo does and says on each kind of event."""

import os
import time
import zlib
from typing import Any

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Reply, ToolKind
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.errors import WtodoError
from workspace_todo.sessions import conversation
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.focus.lead import OFFERS, choose_lead
from workspace_todo.sessions.own_words import own_words
from workspace_todo.sessions.paths import checkpoint_file
from workspace_todo.sessions.small_talk import is_question, is_small_talk
from workspace_todo.sessions.state import Session, all_sessions, session_behind
from workspace_todo.workspace.agent_settings import agent_settings
from workspace_todo.workspace.context import Context

_BETWEEN_STEPS = (*",;.!?:)&→>\n\r", "and", "then")
# The mark for a brief that could not be given when the context was lost, and waits for an event that can carry text.
_OWED = "brief"
_OWED_A_RECOVERY = "recovery"
_ASKED_TO_SAVE_RULES = "asked to save the rules"
_ROOM_FOR_ADVICE = 700
_STARTED, _STARTED_BY_PROMPT = "started", "started by a prompt"
_ANSWERED_FOR_A_SUBAGENT = (EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL, EventKind.SUBAGENT)
_MAY_BE_A_SUBAGENTS = (EventKind.AFTER_TOOL, EventKind.COMPACTING, EventKind.REQUEST)
_LATEST_END_SECONDS = 120


def respond(context: Context, harness: Harness, event: HookEvent) -> Reply:
    event.tool_kind = harness.kind_of_tool(event.tool)
    if event.subagent and event.session:
        event.session = session_behind(context.workspace, event.session)
        context = context.acting_as(context.actor._replace(session=event.session))
    hook = _Responder(context, harness, event)
    if harness.hides_subagents and event.kind in _MAY_BE_A_SUBAGENTS:
        event.subagent = "".join(hook.session.subagents()[-1:])
    # A subagent shares its parent's session, and must neither take its brief nor speak for it in a checkpoint.
    is_ours = not event.subagent or event.kind in _ANSWERED_FOR_A_SUBAGENT
    if hook.settings["enabled"] and is_ours:
        return getattr(hook, event.kind)() or Reply()
    silence = Reply()
    silence.enabled = False
    return silence


class _Responder:
    """A method for each EventKind."""

    def __init__(self, context: Context, harness: Harness, event: HookEvent) -> None:
        self.context = context
        self.harness = harness
        self.event = event
        self.workspace = workspace = context.workspace
        self.actor = context.actor
        self.session = Session.named(workspace, self.actor.key)

        self.settings: dict[str, Any] = {
            name: value for name, (value, _) in agent_settings(workspace, event.flags).items()
        }

    @property
    def keeps_words(self) -> bool:
        """Callers with no session share their state, so nothing that one of them says is kept."""
        return bool(self.event.session and self.settings["remember_prompts"])

    @property
    def _awaits_start(self) -> bool:
        """Whether the session begins with its start or its first prompt, whichever comes first."""
        return self.harness.may_skip_start and bool(self.event.session)

    def start(self) -> Reply | None:
        self.session.take(_OWED)  # at once, or a prompt's hook that runs beside this one gives a second brief
        if self._awaits_start:
            self._attempt(self.session.mark, _STARTED)
            if self.session.take(_STARTED_BY_PROMPT):
                return None
        return self._begin()

    def _begin(self) -> Reply:
        from workspace_todo.agents.hooks.crashes import settle_crashes
        from workspace_todo.sessions.host import host_process

        if not self.event.session:
            self.session.forget()
        host = host_process(self.event.host)
        crashed = self._attempt(settle_crashes, self.session, self.harness, host, self.settings["prune_snapshots_days"])
        self._attempt(
            self.session.update,
            harness=self.harness.name,
            agent=self.actor.agent,
            session=self.event.session,
            began=time.time(),
            running=bool(self.event.session),
            host=host,
        )
        if self.event.session and self.event.forked_from:
            parent = Session.named(self.workspace, self.event.forked_from)
            self._attempt(conversation.inherit, self.session, parent, self.event.forked_at)
        checklist = None
        if self.harness.forks_checklists:
            from workspace_todo.agents.hooks.mirror import adopt_branch

            checklist = self._attempt(adopt_branch, self.context, self.event)
        if self.event.carries_text:
            reply = self.restore(recovery=bool(crashed))
        else:
            reply = Reply()
            self.session.mark(_OWED)
            if crashed:
                self.session.mark(_OWED_A_RECOVERY)
        reply.checklist = checklist
        return reply

    def restore(self, *, recovery: bool = False) -> Reply:
        from workspace_todo.agents.brief.compose import compose_brief
        from workspace_todo.tasks.task_set import open_task_set

        self.session.take(_OWED)
        recovery |= self.session.take(_OWED_A_RECOVERY)
        if self.event.kind is not EventKind.PROMPT:
            self._attempt(self._catch_up_with_the_conversation)
        brief = compose_brief(
            open_task_set(self.context),
            recovery=recovery,
            is_new_session=self._comes_with_the_first_prompt(),
            may_ask_to_save=not self.session.has(_ASKED_TO_SAVE_RULES),
            has_room=self._has_room,
        )
        if brief.asks_to_save:
            self._attempt(self.session.mark, _ASKED_TO_SAVE_RULES)
        return Reply(brief.text.rstrip() if brief.has_news else "")

    def _comes_with_the_first_prompt(self) -> bool:
        """Whether the only prompt on record is one that the model gets together with this brief."""
        is_beside_a_prompt = self.event.kind is EventKind.START and self.harness.starts_beside_prompt
        if not (self.event.kind is EventKind.PROMPT or is_beside_a_prompt):
            return False
        said = conversation.read_conversation(self.session)
        return len(said.prompts) == 1 and said.is_answering

    def _has_room(self, text: str) -> bool:
        """Whether the harness passes this on uncut, with any advice that may follow it."""
        limit = self.harness.most_injected
        return not limit or self.harness.size_of(text) + _ROOM_FOR_ADVICE <= limit

    def prompt(self) -> Reply:
        brief = ""
        if self._awaits_start and self._attempt(self.session.mark, _STARTED):
            brief = self._begin().context
            self.session.mark(_STARTED_BY_PROMPT)
        if self.harness.hides_subagents:
            # One that the user interrupted has sent no end.
            self._attempt(self.session.drop_subagents, self.session.subagents())
        words = own_words(self.event.prompt)
        if words and self.keeps_words:
            self._attempt(self._record_prompt, words)
        reminder = self._attempt(self._count_exchange, words)
        if not self.event.holds_brief and self.session.take(_OWED):
            brief = self.restore().context
        if self.settings["injection_mode"] == "silent":
            return Reply(brief)
        return Reply(brief, self._nudge(), reminder or "")

    def _record_prompt(self, words: str) -> None:
        if self.session.read()["answering"]:  # the agent was interrupted, so no event has told its last words
            self._catch_up_with_the_conversation()
        conversation.record_prompt(self.session, words)

    def speech(self) -> None:
        if self.keeps_words:
            conversation.record_reply(self.session, self.event.reply, is_all=False)

    def reply(self) -> None:
        if not self.keeps_words:
            return
        if self.event.reply:
            conversation.record_reply(self.session, self.event.reply, is_all=False)
        else:
            self._catch_up_with_the_conversation()
        self.session.update(answering=False)

    def before_tool(self) -> Reply | None:
        if self.settings["injection_mode"] != "strict":
            return None
        from workspace_todo.agents.hooks.guards import reason_to_hold_back

        return Reply(deny=reason_to_hold_back(self.context, self.event))

    def after_tool(self) -> Reply:
        from workspace_todo.agents.hooks.guards import wrong_repo_warning
        from workspace_todo.agents.hooks.recording import record_tool_call
        from workspace_todo.agents.hooks.touched import ToolCall
        from workspace_todo.sessions.focus.cached import cached_candidates

        call = ToolCall(self.event, self.context.cwd, self._attempt(self.session.touch))
        if self.event.tool_kind in (ToolKind.CHECKLIST, ToolKind.CHECKLIST_ITEM) and not self.event.failed:
            from workspace_todo.agents.hooks.mirror import mirror_tool_call

            self._attempt(mirror_tool_call, self.context, self.session, self.event)
        candidates = cached_candidates(self.context) if call.edited or call.read else []
        # A session's first touch gives it work of its own, so what is on offer is named now or never.
        has_offers = any(task.basis in OFFERS for task in candidates)
        lead = choose_lead(self.context, candidates) if has_offers else None
        if self.event.session:
            self._attempt(record_tool_call, self.context, self.session, call, self.event)
        if (call.edited or candidates) and not (lead and lead.basis in OFFERS):
            lead = choose_lead(self.context, candidates)
        brief = self.restore().context if not self.event.subagent and self.session.take(_OWED) else ""
        return Reply(brief, wrong_repo_warning(self.context, self.session, self.event, call, lead))

    def checklist(self) -> Reply:
        from workspace_todo.agents.hooks.mirror import write_for_model

        return write_for_model(self.context, self.event)

    def compacting(self) -> None:
        if self.event.certain:
            self.session.mark(_OWED)
        self._checkpoint()

    def request(self) -> Reply | None:
        summary = self.event.summary.encode("utf-8", "replace")
        is_new = bool(summary) and self.session.mark(f"summary {zlib.crc32(summary)}")
        if not is_new or self.event.holds_brief:
            return None
        reply = self.restore()
        self.session.mark(_OWED)  # what is added to a request does not stay in the conversation
        return reply

    def subagent(self) -> Reply:
        from workspace_todo.agents.brief.subagent import compose_for_subagent
        from workspace_todo.tasks.task_set import open_task_set

        if self.harness.hides_subagents:
            self._attempt(self.session.add_subagent)
        elif self.event.session:
            self._attempt(self.session.mark, f"parent of {self.event.subagent}")
        return Reply(compose_for_subagent(open_task_set(self.context), self._has_room).rstrip())

    def subagent_end(self) -> Reply | None:
        self._attempt(self.session.drop_subagents, self.session.subagents()[:1])
        return self.restore() if not self.session.subagents() and self.session.take(_OWED) else None

    def end(self) -> None:
        self.session.update(running=False)
        if self.harness.ends_late:
            self._attempt(self._offer_to_successors)
        if self.event.is_cleared:
            self._attempt(conversation.clear_conversation, self.session)
        self._checkpoint()

    def _offer_to_successors(self) -> None:
        """A session that began while this one seemed to be running was not offered its work."""
        from workspace_todo.sessions.focus.cached import cached_candidates

        lead = choose_lead(self.context, cached_candidates(self.context))
        if lead is None or lead.basis in OFFERS or not lead.repos:
            return
        for other in all_sessions(self.workspace):
            began_meanwhile = other.is_running() and time.time() - other.read()["began"] < _LATEST_END_SECONDS
            if began_meanwhile and not SessionRecord(other).last_edited():
                other.mark(_OWED)

    def _nudge(self) -> str:
        prompt, threshold = self.event.prompt, max(self.settings["multi_step_threshold"], 1)
        # Steps need something between them, and most prompts have too little of that to be worth parsing.
        if 1 + sum(map(prompt.strip().lower().count, _BETWEEN_STEPS)) < threshold:
            return ""
        from workspace_todo.sessions.steps import count_steps

        steps = count_steps(prompt)
        if steps < threshold:
            return ""
        tool = self.harness.checklist_tool
        own_way = f"put them in {tool}, or if they will outlast this session, " if tool else ""
        strictly = " File edits wait until then." if self.settings["injection_mode"] == "strict" else ""
        return (
            f"wtodo: this request has {steps} step{'s' * (steps > 1)}. Plan first: {own_way}pipe them as a Markdown "
            f"list to `wtodo add - --repo REPO`. Start and tick each as you go.{strictly}"
        )

    def _count_exchange(self, words: str) -> str:
        """Note the prompt, and return a reminder if one is due."""
        stamp, passed = self._exchanges_since_checkpoint()
        due = 0 < self.settings["checkpoint_reminder"] <= passed
        now = time.time()
        exchange = {"saved": False, "prompted": now}
        if not (is_small_talk(words) or is_question(words)):
            exchange["requested"] = now
        self.session.update(
            running=bool(self.event.session), checkpoint=stamp, exchanges=1 if due else passed + 1, **exchange
        )
        reminder = (
            f"wtodo: no checkpoint in the last {passed} exchange{'s' * (passed > 1)}. If there is anything to keep, "
            'run `wtodo checkpoint --progress "…" --next "…"`.'
        )
        return reminder if due else ""

    def _exchanges_since_checkpoint(self) -> tuple[str, int]:
        state = self.session.read()
        self.session.prepare()
        try:
            status = os.stat(checkpoint_file(self.context))
            stamp = f"{status.st_mtime_ns} {status.st_ino}"
        except FileNotFoundError:
            stamp = ""
        return stamp, state["exchanges"] if stamp == state["checkpoint"] else 0

    def _checkpoint(self) -> None:
        if self.event.certain:
            self._attempt(self._catch_up_with_the_conversation)
        _, passed = self._exchanges_since_checkpoint()
        if not self.event.certain and self.session.read()["saved"]:
            return  # asked before every request, so once for each prompt is enough
        from workspace_todo.operations.memory.checkpointing import Notes, save_checkpoint

        save_checkpoint(self.context, Notes(), automatic=True)
        # It holds nothing that the agent wrote, so it does not put off the reminder.
        self.session.update(checkpoint=self._exchanges_since_checkpoint()[0], exchanges=passed, saved=True)

    def _catch_up_with_the_conversation(self) -> None:
        """Record what the agent has said in this turn, which most harnesses tell only when they are asked."""
        state = self.session.read()
        is_up_to_date = state["prompted"] and not state["answering"]
        if not self.keeps_words or state["forgot"] or is_up_to_date:
            return
        prompt, words = self.harness.last_exchange(self.event)
        prompts = SessionRecord(self.session).prompts()
        if not prompts and own_words(prompt):  # the hooks were installed after it was said
            conversation.record_prompt(self.session, own_words(prompt))
        conversation.record_reply(self.session, words, is_all=True)

    def _attempt(self, step: Any, *arguments: Any, **options: Any) -> Any:
        """Bookkeeping that fails, as on a full disk, is left for `doctor` and costs the model nothing it is owed."""
        try:
            return step(*arguments, **options)
        except (OSError, WtodoError) as error:
            from workspace_todo.agents.harnesses.failures import record_failure

            record_failure(self.harness.name, self.workspace.root, error)
            return None
