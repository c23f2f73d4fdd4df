"""The lines below the panes: the agents at work, and what the board has to say."""

from rich.text import Text
from textual.widgets import Static

from workspace_todo.output.common.needs import agent_name
from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, REF, Span
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.sessions.focus.workers import Worker
from workspace_todo.sessions.needs.gather import WAIT_IN_WORDS
from workspace_todo.system.text.quoting import and_more, counted
from workspace_todo.tui.drawing import as_text
from workspace_todo.workspace.context import Context

READ_ONLY = "Read-only, since there is no WORKSPACE.toml. Run `wtodo init` here to make changes."
_MOST_AGENTS = 3


class AgentStrip(Static):
    """A line for each running session. It has nothing that the user said."""

    _agents: tuple[Worker, ...] = ()

    def show(self, agents: list[Worker]) -> None:
        self._agents = tuple(agents)
        self.display = bool(agents)
        self.refresh(layout=True)

    def render(self) -> Text:
        agents = self._agents
        shown = agents if len(agents) <= _MOST_AGENTS else agents[: _MOST_AGENTS - 1]
        lines = [_line_of(agent, self.app.size.width) for agent in shown]
        if rest := agents[len(shown) :]:
            repos = ", ".join(dict.fromkeys(agent.repo for agent in rest if agent.repo))
            remark = f"   {and_more(len(rest))}"
            if repos:
                remark += f", in {repos}"
            lines.append(as_text((remark, QUIET)))
        return Text("\n", no_wrap=True).join(lines)


def _line_of(agent: Worker, width: int) -> Text:
    place = (f" {agent.repo}", REF) if agent.repo else (" in no repo yet", QUIET)
    sign = (" ◆ ", f"bold {NOTICE}") if agent.wait else (" ● ", GOOD)
    who = as_text([sign, (agent_name(agent.agent, agent.harness, agent.branch), "bold"), place])
    if agent.tasks:
        who += as_text([(f"#{agent.tasks[0].key} ", REF), title_span(agent.tasks[0])])
    if agent.wait:
        doing = as_text((f"  {WAIT_IN_WORDS[agent.wait.awaited]}", NOTICE))
    else:
        doing = as_text((f"  {agent.file}" if agent.file else "", QUIET))
    doing.truncate(width // 3, overflow="ellipsis")
    who.truncate(width - doing.cell_len, overflow="ellipsis")
    return who + doing


class MessageLine(Static):
    def __init__(self, *, is_read_only: bool) -> None:
        super().__init__()
        self._is_read_only = is_read_only
        self._warnings: set[str] = set()
        self._shows_a_failure = False

    def say(self, *spans: Span) -> None:
        """Replace the message. With no spans it goes, unless the board must say that it is read-only."""
        if not spans and self._is_read_only:
            spans = ((READ_ONLY, NOTICE),)
        self._shows_a_failure = False
        self.display = bool(spans)
        self.update(as_text(list(spans)))

    def move_on(self) -> None:
        """Take the message away, since the user has read it. A failure stays until it is over."""
        if self.display and not self._shows_a_failure:
            self.say()

    def tell_failure(self, cause: str) -> None:
        self.say((f"The board is out of date: {cause}", BAD))
        self._shows_a_failure = True

    def tell_warnings(self, context: Context) -> None:
        """For a snapshot that has just been loaded. Each warning is told once."""
        new = [message for _, message in context.warnings if message not in self._warnings]
        self._warnings = {message for _, message in context.warnings}
        if new and not self._is_read_only:
            self.say((f"{counted(len(new), 'warning')}; `wtodo doctor` lists them. ", NOTICE), (new[0][:200], QUIET))
        elif self._shows_a_failure or not self.content:
            self.say()
