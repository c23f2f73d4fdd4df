import random
import re
import string

import pytest

from workspace_todo.sessions.masking import masked

SECRETS = [
    ("use {} for the API", "sk-proj-" + "Ab3d" * 8),
    ("my key: {}", "AKIA" + "IOSFODNN7EXAMPLE"),
    ("the secret is {}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
    ("curl -H 'Authorization: Bearer {}' x", "abc123def456"),
    ("export DB_PASSWORD={} && make", "hunter"),
    ('{{"api_key": "{}"}}', "a1b2c3d4e5"),
    ("AWS_SECRET_ACCESS_KEY={}", "plainwords"),
    ("The password is {}.", "tangerine"),
    ("the password for the staging db is {}, keep it safe", "Tr0ub4dor"),
    ("log in with password {}", "hunter22"),
    ("psql postgres://app:{}@db/app", "s3cr@t"),
    ("curl -u sam:{} https://x", "opensesame"),
    ("mysql -u root -p{} app", "opensesame"),
    ("tool --password {}", "opensesame"),
    ("tool --token {}", "opensesame"),
    ("Das Passwort ist {}", "Sonnenblume"),
    ("密码是{}，别告诉别人", "abc12345"),
    ("here {}", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"),
    ("here {}", "9f86d081884c7d659a2feaa0c55ad015"),
    ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", "body"),
    ("Password:   {}", "Mapl3syrup"),
    ("DB_PASSWORD\t = {}", "marmalade"),
    ("**Password:** {}", "marmalade"),
    ("**Password**: `{}`", "two words"),
    ("Password:\n\n  {}\nUser: sam", "marmalade"),
    ("password:\n```\n{}\n```", "marmalade"),
    ("The password is {} for now", "$ilver-fox"),
    ("The password is {}", "-dash9start"),
    ("password = {}", "/slash;semi,comma"),
    ("password={}", "<angle>&{brace}"),
    ("PGPASSWORD={} psql", "marmalade"),
    ('adminPassword: "{}"', 'say \\"when\\" twice'),
    ('tool -d "{{\\"password\\":\\"{}\\"}}"', "marmalade"),
    ("the password is “{}”", "curly quotes"),
    ("| password | {} |", "marmalade"),
    ("password -> {}", "marmalade"),
    ("<password>{}</password>", "marmalade"),
    ('<add key="Password" value="{}" />', "marmalade"),
    ("Password (staging): {}", "marmalade"),
    ("passphrase: {}. Then deploy", "purple monkey dish washer"),
    ("set the password of the new admin user to {}", "marmalade"),
    ("use {} as the admin's password", "Mapl3syrup"),
    ("my password, if you need it, would be {}", "Mapl3syrup"),
    ("redis://:{}@cache:6379/0", "a/b#c?d"),
    ("CREATE USER sam IDENTIFIED BY {}", "'marmalade'"),
    ("client_secret: {}", "marmalade"),
    ("apiKey: '{}'", "marmalade"),
    ("the PIN is {}", "4821"),
    ("pw: {}", "marmalade"),
    ('password: "{}', "marmalade"),
    ("https://example.com/hooks/{}", "3f786850e387550fdab836ed7e6dc881de23001b"),
    ("https://example.com/blob/{}", "Zq8xK2mV9fLwTb4RyH7cN3pJd"),
]


@pytest.mark.parametrize(("text", "secret"), SECRETS)
def test_a_secret_is_masked_and_the_rest_stays(text, secret):
    result = masked(text.format(secret))
    assert secret not in result
    assert "[masked]" in result
    assert text.startswith("-----") or result.startswith(text.partition("{}")[0].replace("{{", "{"))


@pytest.mark.parametrize(
    "text",
    [
        "The key is at_ms, and the token is optional.",
        "The password is required. The password is hashed with argon2.",
        "Add a password field, and sort by key=name",
        "The monkey is 123456789",
        "Revert commit 3f786850e387550fdab836ed7e6dc881de23001b please",
        "See workspace_todo/history/test_file_history_v2.py and MyHttp2ClientFactory",
        "export TOKEN=$GITHUB_TOKEN; mkdir -p build",
        "https://example.com/docs/api/v2/getting-started",
        "The key must be 32 bytes",
        "Rename check_password_sha256 today",
        "Set max_tokens=4096 in src/auth/token.py, and never log the password in api#12.3",
        "git show 3f786850e387550fdab836ed7e6dc881de23001b:README.md, or 3f78685",
        "https://example.com/sam/api/commit/3f786850e387550fdab836ed7e6dc881de23001b",
        "Finish web#rhd8j8 and api#001-export-as-csv/T002 on feature/PROJ-1234-s3-uploads-v2",
        "Edit db/versions/3f786850e387_add_users.py, dist/index-BxK3a9Zq.js and .worktrees/agent-a3f9c21b/x",
        "C:\\Users\\sam\\src\\AbstractSingletonProxyFactoryBean.java at 2026-03-01T12:00:00Z",
        "http://localhost:3000/users/@sam and x86_64-unknown-linux-gnu",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert masked(text) == text


def test_what_only_looks_like_a_commit_id_keeps_as_much_as_names_one():
    assert masked("Use 3f786850e387550fdab836ed7e6dc881de23001b there") == "Use 3f786850e387[masked] there"


@pytest.mark.parametrize(
    "token",
    ["Zq8xK2mV-9f/Lw_Tb4RyH7c", "Zq8xK2mV9f/rest/LwTb4RyH7c", "qZxKvJwQzXkP=Zq8xK2mV9fLwTb4R"],
    ids=["a slash", "a word between slashes", "an equals sign"],
)
def test_a_token_goes_whole_although_it_looks_like_a_path_or_an_assignment(token):
    assert masked(f"Use {token} there") == "Use [masked] there"


ALPHABETS = {
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "w": string.ascii_lowercase,
    "U": string.ascii_uppercase + "234567",
    "a": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "b": string.ascii_letters + string.digits + "+/",
}
# Shapes from the rules of gitleaks, GitHub's secret scanning and the issuers' own docs. <a20> is 20 of alphabet "a".
SHAPES = """
    ghp_<a36> github_pat_<a22>_<a59> glpat-<u20> gldt-<u20> GR1348941<u20> AKIA<U16> <b40> ABSK<b120>== AIza<u35>
    ya29.<u90> GOCSPX-<u28> <a3>8Q~<u33> sk-<a48> sk-proj-<u74>T3BlbkFJ<u74> sk-ant-api03-<u93>AA hf_<w34> gsk_<a52>
    pplx-<a48> r8_<a37> sk_live_<a24> rk_test_<a14> whsec_<a32> sq0atp-<u22> shpat_<h32> xoxb-<d12>-<d13>-<a24>
    xapp-1-<U11>-<d13>-<h64> https://hooks.slack.com/services/T0/B0/<a24> <d10>:AA<u33> <a24>.<u6>.<u27>
    https://api.telegram.org/bot<d10>:AA<u33>/getMe https://discord.com/api/webhooks/1/<u68> SG.<u22>.<u43> SK<h32>
    key-<h32> <h32>-us14 xkeysib-<h64>-<a16> npm_<a36> pypi-AgEI<u70> rubygems_<h48> dckr_pat_<u27> dop_v1_<h64>
    <h8>-<h4>-<h4>-<h4>-<h12> <h32> <h64> <l32> <a20> <a32> <u40> <b43>= eyJ<u30>.eyJ<u60>.<u43> hvs.<u90> s.<a24>
    dp.pt.<a43> dapi<h32> lin_api_<a40> ntn_<d11><a35> PMAK-<h24>-<h34> NRAK-<U27> pat<a14>.<h64> glsa_<a32>_<h8>
    <a14>.atlasv1.<u67> pk.<u60>.<u22> sha256~<u43> tskey-auth-<a12>-<a32> AGE-SECRET-KEY-1<U58> <d15>|<u27>
    A3-<U6>-<U6>-<U5>-<U5>-<U5>-<U5> pscale_pw_<u43> ATATT3<u186> sbp_<h40> v1.0-<h24>-<h146> AAAA<u7>:APA91b<u134>
""".split()  # noqa: SIM905
SETTINGS = ["Deploy with {} today.", "Here it is: {}.", "`{}`", '{{"x": "{}"}}', "tool --with={} run", "用{}部署"]


@pytest.mark.parametrize("shape", SHAPES)
def test_no_generated_token_survives(shape):
    chance = random.Random(shape)
    for _ in range(60):
        random_parts = []

        def filled(found, random_parts=random_parts):
            random_parts.append("".join(chance.choices(ALPHABETS[found[1]], k=int(found[2]))))
            return random_parts[-1]

        token = re.sub(r"<(\w)(\d+)>", filled, shape)
        result = masked(chance.choice(SETTINGS).format(token))
        stretches = [part[start : start + 8] for part in random_parts for start in range(len(part) - 7)]
        assert [stretch for stretch in stretches if stretch in result] == [], token


def test_masking_twice_changes_nothing_more():
    once = [masked(text.format(secret)) for text, secret in SECRETS]
    assert [masked(text) for text in once] == once
