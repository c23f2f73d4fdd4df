"""The forms that a task with no box can have."""

from workspace_todo.formats.core.form import Form

BULLET = Form("bullet", "inferred.writer:BoxlessWriter", is_listed=True, has_handle_of_first_line=True)
LINE = Form("line", "inferred.writer:BoxlessWriter", is_listed=True, is_plain_text=True)
HEADING = Form("heading", "inferred.headed.writer:HeadingWriter", stands_apart=True, holds_free_text=True)
ROW = Form("row", "inferred.row_writer:RowWriter", holds_free_text=True)
