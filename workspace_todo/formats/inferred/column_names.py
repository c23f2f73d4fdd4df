"""What people call the columns of a table of tasks, in lower case. The likeliest come first."""

from workspace_todo.formats.core.vocabulary import in_order

# One of these makes a table of tasks all by itself.
SURE_TITLE = in_order(
    "task, todo, to do, fixme, bug, task name, task description, action item, user story, work"
    " item, 任务, 待办, タスク, aufgabe, tâche, tarea, tarefa, задача, 작업"
)
_OTHER_TITLE = in_order(
    "summary, item, epic, story, milestone, feature, issue, problem, finding, action, goal, initiative, "
    "improvement, idea, what, work, name, description, deliverable, focus, theme, "
    "标题, 事项, 功能, 问题, 名称, 描述, 内容, 项目, 項目, 機能, 기능, описание, название, titel, "
    "titre, título, descripción"
)
TITLE = ("title", *SURE_TITLE, *_OTHER_TITLE)
STATUS = in_order(
    "status, state, done, completed, complete, 状态, 狀態, 状態, ステータス, 상태, статус, statut, estado, état"
)
PRIORITY = in_order(
    "priority, prio, pri, p, severity, 优先级, 優先度, 우선순위, приоритет, priorität, priorité, "
    "prioridad, prioridade, prioriteit, priorità, priorytet"
)
ID = in_order("id, task id, key, ref, ticket, 编号, no, #")
OWNER = in_order("owner, assignee, assigned to, assigned, who, responsible, 负责人, 担当")
DUE = in_order("due, due date, deadline, 截止日期, 期限")
NEEDS = in_order("depends on, depends, dependencies, deps, blocked by, 依赖")
NOTES = in_order("notes, note, comments, comment, remarks, details, 备注, 備考")
