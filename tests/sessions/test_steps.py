import pytest

from workspace_todo.sessions.steps import count_steps

# Model-labelled.
CASES = {
    "Fix the bug, add tests, and update the docs": 3,
    "Fix the bug and add tests": 2,
    "fix the bug; add tests; update the docs": 3,
    "Fix the bug. Add tests. Update the docs.": 3,
    "First read the config, then change the port, and finally restart the server.": 3,
    "First, read the config. Next, change the port. After that, restart it.": 3,
    "Could you rename the module, bump the version and publish it?": 3,
    "I’d like you to rename the module and then bump the version": 2,
    "When the build is green, tag the release, write the notes and push": 3,
    "The parser is slow, please profile it, fix the hot spot and add a benchmark": 3,
    "Frobnicate the parser, transmogrify the lexer and sanitise all inputs": 3,
    "1. the parser\n2. the lexer\n3. the docs": 3,
    "Fix these:\r\n- the parser\r\n- the lexer\r\n* the docs": 3,
    "- [ ] one\n- [ ] two\n\nThen commit it.": 3,
    "Step 1: parser\nStep 2: lexer": 2,
    "Do this: 1) the parser 2) the lexer (3) the docs": 3,
    "Add salt, pepper, and oil to the recipe": 1,
    "Fix the typo": 1,
    "Explain this:\n```\n- a\n- b\n- c\nrun it, test it, ship it\n```": 1,
    "> Fix the bug, add tests, and update the docs\nWho wrote that?": 0,
    "At first I liked it, then I got bored, and next week I am away.": 0,
    "First of all, thanks! Then again, what comes next?": 0,
    "I tried to build, test and deploy it yesterday": 0,
    "Build fails. Test coverage is low. Release was late.": 0,
    "What is the difference between merge, rebase and squash?": 0,
    "Fixed the bug, added the tests, updated the docs": 0,
    "Versions 1.2, 2.3 and 3.4 came out in May": 0,
    "The login is broken, fix it, add tests, and update the docs": 3,
    "The page fails to load, fix it, add tests and update the docs": 3,
    "I found a bug in the parser; add a test, fix it and release": 3,
    "Login crashes on Safari, review the logs and fix it": 2,
    "First the parser, then the lexer, then the docs": 3,
    "First, the parser. Then the unit tests, and finally docs.": 3,
    "first fix the parser then the lexer and then the docs": 3,
    "First the dog barked, then the cat ran, then the lights went out": 0,
    "First the dog barks, then the cat runs, then the baby cries": 0,
    "First comes love, then comes marriage": 0,
    "First I was sad, then angry, then tired": 0,
    "The first time was fun, then the rain, then the snow": 0,
    "I went home, read a book and set the alarm": 0,
    "The script will fetch the data, parse it and write a report": 0,
    "We build the image, push it and deploy it every night": 0,
    "The pipeline has three stages, build, test and deploy": 0,
    "The shop has hats, test kits and support plans": 0,
    "": 0,
}


@pytest.mark.parametrize(("prompt", "steps"), CASES.items())
def test_counts(prompt, steps):
    assert count_steps(prompt) == steps


def test_orders_after_a_long_paste_still_count():
    assert count_steps("some log line\n" * 200_000 + "Fix the bug, add tests, and update the docs") == 3
