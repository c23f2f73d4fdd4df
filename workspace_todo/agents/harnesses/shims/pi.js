// Written by `wtodo install`; `wtodo uninstall` removes it. Passes pi's events to `wtodo hook pi`, which decides.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { endsTurn, hook, run, textOf } from "./bridge.mjs";

const LOADED = Symbol.for("wtodo.pi");
const EDITS = ["edit", "write"];
const WATCHED = [...EDITS, "read", "grep", "find", "ls", "bash"];
const MODES = ["hint", "silent", "strict"];
const SUBCOMMANDS = ["list", "show", "clear", "promote", "config"];
const FLAGS = {
  "todo-disabled": { type: "boolean", description: "Turn wtodo off for this run" },
  "todo-mode": { type: "string", description: `How wtodo asks for a plan: ${MODES.join(", ")}` },
  "todo-snapshot": { type: "string", description: "Snapshot the checklist on every write: true, false" },
};
const TODO = {
  type: "object",
  required: ["content", "status"],
  properties: {
    content: { type: "string", description: "The step, as an order: Run the tests" },
    activeForm: { type: "string", description: "The step, under way: Running the tests" },
    status: { type: "string", enum: ["pending", "in_progress", "completed"] },
    ref: { type: "string", description: "The wtodo task that it belongs to, if any" },
  },
};

export default function (pi) {
  // It may be installed both in the workspace and in the home folder.
  if ((globalThis[LOADED] ??= import.meta.url) !== import.meta.url) return;
  const { flags, complaints } = readFlags(pi);
  const outerSession = process.env.WTODO_SESSION;
  let enabled = false;
  let ownsChecklist = false;
  let brief;
  /** What the user typed to start the next run, and while this one was going on. */
  let typed;
  const typedMeanwhile = new Set();

  const tell = async (ctx, event, fields) => {
    if (!enabled && event !== "start") return {};
    const session_id = ctx.sessionManager.getSessionId();
    const answer = await hook("pi", { event, session_id, cwd: ctx.cwd, flags, ...fields });
    if (answer.checklist) showTally(ctx, answer.checklist.todos);
    return answer;
  };
  const showTally = (ctx, todos) => {
    const done = todos.filter((todo) => todo.status === "completed").length;
    if (ownsChecklist) ctx.ui.setStatus("todos", todos.length ? `▣ ${done}/${todos.length}` : undefined);
  };
  // It is written for the next request, so that it knows of a prompt that comes first.
  const renewBrief = () => {
    brief = { isDue: true };
  };
  const adviceOn = async (ctx, prompt) => (await tell(ctx, "prompt", { prompt, holds_brief: true })).context;

  pi.on("session_start", async (_event, ctx) => {
    const branch = ctx.sessionManager.getBranch();
    const isNew = !branch.some((entry) => entry.message?.role === "user");
    const origin = isNew ? {} : originOfFork(ctx.sessionManager.getHeader(), branch);
    const answer = await tell(ctx, "start", { todos: checklistOn(branch), carries_text: isNew, ...origin });
    if (answer.failure) complaints.push(`it could not be run (${answer.failure}). Run \`wtodo install pi\` again.`);
    for (const complaint of complaints.splice(0)) ctx.ui.notify(`wtodo: ${complaint}`, "warning");
    if (!(enabled = answer.enabled)) return;
    brief = { text: answer.context, isDue: !isNew };
    process.env.WTODO_SESSION = ctx.sessionManager.getSessionId();
    // Only now have the other extensions loaded, so that we can see whether to step aside.
    if (!pi.getAllTools().some((tool) => tool.name === "todo_write")) {
      ownsChecklist = true;
      pi.registerTool(todoWrite(tell));
      showTally(ctx, answer.checklist?.todos ?? []);
    }
    if (!pi.getCommands().some((command) => /^todos(:\d+)?$/.test(command.name))) {
      pi.registerCommand("todos", todosCommand(pi, flags, showTally));
    }
  });

  pi.on("session_tree", async (_event, ctx) => {
    if (checklistOn(ctx.sessionManager.getEntries())) {
      await tell(ctx, "checklist", { todos: checklistOn(ctx.sessionManager.getBranch()) ?? [] });
    }
    renewBrief();
  });

  // Only here is a prompt as the user typed it, and told from one that an extension sends.
  pi.on("input", ({ text, source, streamingBehavior }) => {
    const byUser = source !== "extension";
    if (!streamingBehavior) typed = byUser ? text : undefined;
    else if (byUser) typedMeanwhile.add(text.trim());
  });

  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    if (prompt === undefined || typed === undefined) return;
    const advice = await adviceOn(ctx, typed);
    typed = undefined;
    if (advice) return { message: { customType: "wtodo", content: advice, display: false } };
  });

  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role === "user" && typedMeanwhile.delete(textOf(message))) await adviceOn(ctx, textOf(message));
    if (message.role !== "assistant") return;
    const reply = textOf(message);
    if (endsTurn([message])) await tell(ctx, "reply", { reply });
    else if (reply) await tell(ctx, "speech", { reply });
  });

  // A run that was interrupted, or that failed, has told no end of its turn.
  pi.on("agent_settled", async (_event, ctx) => {
    await tell(ctx, "waiting");
  });

  // pi itself never asks, but its extensions do. A dialog between runs is one that the user opened.
  pi.on("ui_prompt_start", async ({ kind }, ctx) => {
    if (!ctx.isIdle()) await tell(ctx, "waiting", { awaited: kind === "confirm" ? "permission" : "answer" });
  });

  pi.on("ui_prompt_end", async (_event, ctx) => {
    if (!ctx.isIdle()) await tell(ctx, "answered");
  });

  // Of pi's channels only this one reaches the very next request when compaction happens in mid-run.
  // The brief keeps its place from one request to the next, so that the provider's cache stays valid.
  pi.on("context", async ({ messages }, ctx) => {
    if (brief?.isDue) brief = { text: (await tell(ctx, "restore")).context };
    if (!brief?.text) return;
    brief.place ??= Math.max(messages.findLastIndex((message) => message.role === "user"), 0);
    brief.time ??= Date.now();
    let place = brief.place || Number(messages[0]?.role === "compactionSummary");
    while (messages[place]?.role === "toolResult") place += 1;
    const message = { role: "custom", customType: "wtodo", content: brief.text, display: false, timestamp: brief.time };
    return { messages: messages.toSpliced(place, 0, message) };
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    if (!EDITS.includes(toolName)) return;
    const { deny } = await tell(ctx, "before_tool", { tool_name: toolName, tool_input: { path: input.path } });
    if (deny) return { block: true, reason: deny };
  });

  pi.on("tool_result", async ({ toolName, input, content, structuredContent, isError }, ctx) => {
    const othersChecklist = toolName === "todo_write" && !ownsChecklist && !isError;
    if (!WATCHED.includes(toolName) && !othersChecklist) return;
    const { path, command, todos } = input;
    const call = { tool_name: toolName, tool_input: { path, command, todos }, failed: isError };
    const { context } = await tell(ctx, "after_tool", { ...call, error: isError ? textOf({ content }) : undefined });
    if (context) return { content: [...content, { type: "text", text: context }], structuredContent };
  });

  pi.on("session_before_compact", async (_event, ctx) => {
    await tell(ctx, "compacting");
  });

  pi.on("session_compact", renewBrief);

  pi.on("session_shutdown", async (_event, ctx) => {
    delete globalThis[LOADED];
    if (outerSession === undefined) delete process.env.WTODO_SESSION;
    else process.env.WTODO_SESSION = outerSession;
    await tell(ctx, "end");
  });
}

function todoWrite(tell) {
  return {
    name: "todo_write",
    label: "Checklist",
    description:
      "Replace this session's checklist. Use it for work of several steps: send the whole list each time, " +
      "keep exactly one step in_progress, and complete each as soon as it is done. It survives compaction.",
    promptSnippet: "Keep a checklist for work of several steps",
    parameters: { type: "object", required: ["todos"], properties: { todos: { type: "array", items: TODO } } },
    executionMode: "sequential",
    async execute(_id, { todos }, _signal, _onUpdate, ctx) {
      const { context, checklist, deny } = await tell(ctx, "checklist", { todos });
      if (!checklist) throw new Error(deny ?? "The checklist was not saved. `wtodo doctor` says why.");
      return { content: [{ type: "text", text: context }], details: checklist };
    },
  };
}

function todosCommand(pi, flags, showTally) {
  const overrides = [
    ...(flags.injection_mode ? ["--mode", flags.injection_mode] : []),
    ...({ true: ["--snapshot"], false: ["--no-snapshot"] }[flags.snapshot_every_call] ?? []),
  ];
  return {
    description: `Show the checklist, or: ${SUBCOMMANDS.join(", ")}`,
    getArgumentCompletions: (typed) =>
      SUBCOMMANDS.filter((name) => name.startsWith(typed)).map((name) => ({ value: name, label: name })),
    async handler(args, ctx) {
      const words = args.split(/\s+/).filter(Boolean);
      const options = { cwd: ctx.cwd, env: { FORCE_COLOR: "" } };
      const result = await run(["todos", ...words, ...(words[0] === "config" ? overrides : [])], options);
      const text = result.failure ?? `${result.stdout}${result.stderr}`.trim();
      ctx.ui.notify(text || "Nothing to show.", result.ok ? "info" : "error");
      if (result.ok && words[0] === "clear") {
        // Kept in the history, or a fork from here would bring the list back.
        pi.appendEntry("wtodo-checklist", { todos: [] });
        showTally(ctx, []);
      }
    },
  };
}

/** A fork that has had no message of its own is told from where it comes. A session's file is TIME_ID.jsonl. */
function originOfFork(header, branch) {
  const inherited = Date.parse(branch.findLast((entry) => entry.message).timestamp);
  if (!header?.parentSession || inherited > Date.parse(header.timestamp)) return {};
  return { forked_from: basename(header.parentSession, ".jsonl").replace(/^[^_]*_/, ""), forked_at: inherited / 1000 };
}

/** The latest checklist in a stretch of history, which is how a fork gets its own and not its parent's newest. */
function checklistOn(entries) {
  const lists = entries.map(({ message, customType, data }) => {
    if (customType === "wtodo-checklist") return data?.todos;
    return message?.toolName === "todo_write" && !message.isError ? message.details?.todos : undefined;
  });
  return lists.findLast(Array.isArray);
}

/**
 * pi refuses to start when two extensions register one flag, and at this point cannot tell us of the others.
 * So a flag is registered only when it is in use and its known other owner is absent, and is read from argv.
 */
function readFlags(pi) {
  const argv = process.argv.slice(2);
  const given = {};
  const wantsHelp = argv.includes("--help") || argv.includes("-h");
  for (const [name, options] of Object.entries(FLAGS)) {
    const at = argv.findLastIndex((word) => word.split("=")[0] === `--${name}`);
    if (at >= 0) given[name] = argv[at].split("=")[1] ?? argv[at + 1] ?? "";
    if ((at >= 0 || wantsHelp) && !flagsAreTaken(argv)) pi.registerFlag(name, options);
  }
  const flags = "todo-disabled" in given ? { enabled: false } : {};
  const complaints = [];
  const choose = (name, choices) => {
    if (choices.includes(given[name])) return given[name];
    if (name in given) complaints.push(`--${name} is ignored. Give it one of ${choices.join(", ")}.`);
  };
  flags.injection_mode = choose("todo-mode", MODES);
  flags.snapshot_every_call = { true: true, false: false }[choose("todo-snapshot", ["true", "false"])];
  return { flags, complaints };
}

function flagsAreTaken(argv) {
  const folders = [process.env.PI_CODING_AGENT_DIR ?? join(homedir(), ".pi", "agent"), ".pi"];
  const settings = folders.map((folder) => {
    try {
      return readFileSync(join(folder, "settings.json"), "utf8");
    } catch {
      return "";
    }
  });
  const loaded = argv.filter((_word, at) => ["-e", "--extension"].includes(argv[at - 1]));
  return [...settings, ...loaded].some((text) => text.includes("@aprimediet/todo"));
}
