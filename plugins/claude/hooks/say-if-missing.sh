#!/bin/sh
# A plugin cannot install the program that it calls. This tells the user how: once, and again only if it goes missing again.
told="${CLAUDE_PLUGIN_DATA:?}/told-that-wtodo-is-missing"

if command -v wtodo >/dev/null; then
    rm -f "$told"
elif [ ! -e "$told" ]; then
    mkdir -p "$CLAUDE_PLUGIN_DATA" && : >"$told"
    cat <<'END'
{"systemMessage": "The wtodo plugin does nothing until the `wtodo` command is on PATH. In a clone of the repo that the plugin came from, run `pipx install .` or `uv tool install .`. Then run `wtodo init` in the folder that holds your repos."}
END
fi
