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
]


@pytest.mark.parametrize(("text", "secret"), SECRETS)
def test_a_secret_is_masked_and_the_rest_stays(text, secret):
    result = masked(text.format(secret))
    assert (secret in result, "[masked]" in result) == (False, True)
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
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert masked(text) == text
