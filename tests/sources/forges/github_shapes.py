"""GitHub's JSON for the things of `fake_github.py`, with every field that its OpenAPI description requires."""

from datetime import UTC, datetime

_USER_URLS = "avatar events followers following gists organizations received_events repos starred subscriptions"
_REPO_URLS = (
    "archive assignees blobs branches clone collaborators comments commits compare contents contributors deployments "
    "downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels "
    "languages merges milestones mirror notifications pulls releases ssh stargazers statuses subscribers subscription "
    "svn tags teams trees"
)
_REPO_COUNTS = "forks forks_count network_count size stargazers_count subscribers_count watchers watchers_count"
_REPO_FLAGS = "archived disabled fork has_discussions has_downloads has_pages has_projects has_wiki"
_PULL_URLS = "comments commits diff issue patch review_comment review_comments statuses"
_PULL_LINKS = "comments commits statuses html issue review_comments review_comment self"
_LONG_AGO = "2020-01-01T00:00:00Z"
_TIMES = {"created_at": _LONG_AGO, "updated_at": _LONG_AGO}


def stamp(seconds):
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else None


def _thing(number, url, others=""):
    urls = {f"{name}_url": f"{url}/{name}" for name in others.split()}
    return {"id": number, "node_id": f"N{number}", "url": url, "html_url": url, **urls}


def user(site, login):
    basics = _thing(1, f"{site}/{login}", _USER_URLS)
    return basics | {"login": login, "gravatar_id": None, "site_admin": False, "type": "User"}


def own_user(site, login):
    blanks = dict.fromkeys(["bio", "blog", "company", "email", "hireable", "location", "name"])
    counts = dict.fromkeys(["followers", "following", "public_gists", "public_repos"], 0)
    return user(site, login) | blanks | counts | _TIMES


def team(site, number):
    words = dict.fromkeys(["name", "slug", "description"], f"team-{number}")
    basics = _thing(number, f"{site}/teams/{number}", "members repositories")
    return basics | words | {"permission": "pull", "type": "organization", "parent": None}


def own_team(site, number, parent):
    organization = {
        **_thing(1, f"{site}/acme", "repos events hooks issues members public_members avatar"),
        **dict.fromkeys(["followers", "following", "public_gists", "public_repos"], 0),
        **dict.fromkeys(["has_organization_projects", "has_repository_projects"], False),
        **dict.fromkeys(["archived_at", "description"]),
        **_TIMES,
        "login": "acme",
        "type": "Organization",
    }
    details = {"members_count": 1, "repos_count": 1, "organization": organization, "parent": team(site, parent)}
    return team(site, number) | _TIMES | details


def repo(site, project):
    owner, name = project.path.split("/")
    open_count = sum(issue.state == "open" for issue in project.issues.values()) + project.hidden
    return {
        **_thing(project.id, f"{site}/{project.path}", _REPO_URLS),
        **dict.fromkeys(_REPO_COUNTS.split(), 0),
        **dict.fromkeys(_REPO_FLAGS.split(), False),
        **dict.fromkeys(["description", "homepage", "language", "license"]),
        **_TIMES,
        "name": name,
        "full_name": project.path,
        "owner": user(site, owner),
        "private": project.private,
        "default_branch": "main",
        "has_issues": True,
        "open_issues": open_count,
        "open_issues_count": open_count,
        "pushed_at": _LONG_AGO,
    }


def _label(url, name):
    blanks = dict.fromkeys(["archived_at", "archived_by"])
    return _thing(1, url) | blanks | {"name": name, "description": "", "color": "ffffff", "default": False}


def _milestone(url, title, due):
    blanks = dict.fromkeys(["creator", "description", "closed_at"])
    counts = {"number": 1, "open_issues": 1, "closed_issues": 0}
    return _thing(1, url, "labels") | blanks | counts | _TIMES | {"title": title, "due_on": due, "state": "open"}


def _common(site, one):
    page = f"{site}/{one.project.path}/{'pull' if one.branch else 'issues'}/{one.number}"
    assignees = [user(site, login) for login in one.assignees]
    return {
        "html_url": page,
        "number": one.number,
        "title": one.title,
        "body": one.body,
        "state": one.state,
        "locked": False,
        "user": user(site, one.author),
        "assignee": assignees[0] if assignees else None,
        "assignees": assignees,
        "labels": [_label(page, name) for name in one.labels],
        "milestone": _milestone(page, *one.milestone) if one.milestone else None,
        "created_at": stamp(one.created),
        "updated_at": stamp(one.updated),
        "closed_at": stamp(one.updated) if one.state == "closed" else None,
        "author_association": "NONE",
    }


def _api_url(site, one):
    return f"{site}/api/v3/repos/{one.project.path}/issues/{one.number}"


def issue(site, one):
    url = _api_url(site, one)
    blockers = {"blocked_by": sum(other.state == "open" for other in one.blocked_by), "blocking": 0}
    item = {
        **_thing(one.number, url, "comments events labels repository"),
        **_common(site, one),
        "comments": 0,
        "state_reason": one.reason,
        "issue_dependencies_summary": blockers | {"total_blocked_by": len(one.blocked_by), "total_blocking": 0},
    }
    if one.parent:
        item["parent_issue_url"] = _api_url(site, one.parent)
    if one.branch:
        merged_at = stamp(one.updated) if one.merged else None
        item |= {"draft": one.draft, "pull_request": _thing(1, url, "diff patch") | {"merged_at": merged_at}}
    return item


def pull(site, one):
    url = _api_url(site, one)
    base = {"label": "main", "ref": "main", "sha": "0" * 40, "user": None, "repo": repo(site, one.project)}
    return {
        **_thing(one.number, url, _PULL_URLS),
        **_common(site, one),
        **dict.fromkeys(["auto_merge", "merge_commit_sha", "merged_at"]),
        "_links": {name: {"href": url} for name in _PULL_LINKS.split()},
        "base": base,
        "head": base | {"label": one.branch, "ref": one.branch, "repo": repo(site, one.fork or one.project)},
        "draft": one.draft,
        "requested_reviewers": [user(site, login) for login in one.reviewers],
        "requested_teams": [team(site, number) for number in one.teams],
    }
