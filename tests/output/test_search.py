from pathlib import Path


def test_it_ranks_hits_from_every_source_and_each_line_is_right(space):
    space.repo(
        "r",
        "- [x] **#1** Old zstd test\n- [ ] **#2** Use ZSTD\n- [/] **#3** Pack\n  > maybe zstd here\n",
    )
    space.ok("prune", "--older-than", "0d")
    space.ok("checkpoint", "--pending", "zstd benchmarks")
    (space.root / "memory/2026-03-01.md").write_text("# Day\n\nTalked at length about whether zstd is worth it.\n")
    hits = space.ok("search", "zstd")["hits"]
    assert [(hit["kind"], hit["ref"]) for hit in hits[:2]] == [("task", "r#2"), ("note", "r#3")]
    assert {(hit["kind"], hit["repo"]) for hit in hits[2:]} == {
        ("pruned", "r"),
        ("checkpoint", "r"),
        ("memory", "workspace"),
    }
    assert all("zstd" in Path(hit["file"]).read_text().splitlines()[hit["line"] - 1].lower() for hit in hits)
    assert [hit["ref"] for hit in space.ok("search", "pack", "maybe")["hits"]] == ["r#3"]
    assert space.ok("search", "nothing(")["hits"] == []


def test_a_heading_over_tasks_is_one_hit(space):
    space.repo("r", "# Plan\n\n## Google AI\n\n### Checks\n\n- [x] **#1** One\n- [ ] **#2** Two\n\n## Google only\n")
    (hit,) = space.ok("search", "google")["hits"]
    assert hit["kind"] == "heading"
    assert hit["ref"] == "r#2"
    assert hit["line"] == 3
    assert hit["text"] == "Google AI"
    assert space.titles("google") == []
