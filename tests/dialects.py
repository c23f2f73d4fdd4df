"""One small file in each dialect that we read. Each has the open tasks `alpha` and `beta`, and a finished `gamma`."""

GITHUB = "# TODO\n\n## Now\n\n- [ ] alpha\n  - a note\n- [ ] beta #api\n\n## Done\n\n- [x] gamma\n"
AI_TODO = """\
# Station

## Tasks

- [ ] **#3** alpha `#api`
  > Knots, not m/s.

- [ ] **#2** beta

---

## Archived Tasks
- [x] **#1** gamma (2026-02-01)

---
**ai-todo** | Last Updated: 2026-03-02 10:30:00
"""
DIALECTS = {
    "github": GITHUB.encode(),
    "ai-todo": AI_TODO.encode(),
    "plain": b"TODO\n====\n\n* alpha\n  Wrapped on\n* beta\n* ~~gamma~~\n",
    "numbered": b"## Phase 1\n1. [x] gamma\n2. [ ] alpha\n\n## Phase 2\n1. [ ] beta",
    "bare": "[ ✔ ] gamma\n[  ] alpha\n[  ] beta\n".encode(),
    "tabs-crlf": b"\xef\xbb\xbf+ [X] gamma\r\n+ [ ] alpha\r\n\t+ why\r\n+ [ ] beta\r\n```\r\n- [ ] sample\r\n```\r\n",
    "utf-16": "\ufeff- [ ] alpha 📅 2026-03-01\n- [ ] beta ⏫\n- [x] gamma\n".encode("utf-16-le"),
    "cp1252-cr": "# Café\r\r- [ ] **#1** alpha\r- [ ] **#2** beta\r- [x] **#3** gamma\r".encode("cp1252"),
    "tasks-md": b"## P1\n\n- [ ] alpha\n  - **ID**: a\n\n## P2\n\n- [ ] beta\n  - **Tags**: ui\n\n- [x] gamma\n",
}
