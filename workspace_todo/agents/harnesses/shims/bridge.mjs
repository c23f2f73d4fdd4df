// Written by `wtodo install`; `wtodo uninstall` removes it. Runs wtodo, and never fails its host.
import { execFile, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";

const PROTOCOL = 1;
const TIMEOUT_MS = 10_000;

// Read at once, since OpenClaw loads a copy of this folder and deletes it before it exits.
let command = ["wtodo"];
try {
  command = JSON.parse(readFileSync(new URL("wtodo.json", import.meta.url), "utf8")).command;
} catch {
  // PATH may still have it, and `wtodo doctor` names the damaged file.
}

function invocation(args, cwd, env, more) {
  const [program, ...first] = command;
  const folder = cwd && existsSync(cwd) ? cwd : homedir();
  const options = { cwd: folder, env: { ...process.env, ...env }, timeout: TIMEOUT_MS, windowsHide: true, ...more };
  return [program, [...first, ...args], options];
}

const encode = (event) => JSON.stringify({ version: PROTOCOL, pid: process.pid, ...event });

/** Resolves to what wtodo printed. `failure` says why, if it could not be run at all. */
export function run(args, { cwd, env, input = "" }) {
  return new Promise((resolve) => {
    try {
      const child = execFile(...invocation(args, cwd, env), (error, stdout, stderr) => {
        const failure = error && typeof error.code !== "number" ? error.message : undefined;
        resolve({ stdout, stderr, ok: !error, failure });
      });
      child.stdin.on("error", () => {});
      child.stdin.end(input);
    } catch (error) {
      resolve({ stdout: "", stderr: "", ok: false, failure: error.message });
    }
  });
}

/** By session, the hook that was last called. A host does not wait for all of its events, yet their order matters. */
const latestHooks = (globalThis[Symbol.for("wtodo.hooks")] ??= new Map());

/** Tells `wtodo hook` of an event. Resolves to its answer, which is empty when it has nothing to say. */
export async function hook(harness, event, env) {
  const whose = event.subagent ?? event.session_id;
  const answer = Promise.resolve(latestHooks.get(whose)).then(() => answerTo(harness, event, env));
  latestHooks.set(whose, answer);
  await answer;
  if (latestHooks.get(whose) === answer) latestHooks.delete(whose);
  return answer;
}

async function answerTo(harness, event, env) {
  const { stdout, failure } = await run(["hook", harness], { cwd: event.cwd, env, input: encode(event) });
  try {
    return failure ? { failure } : JSON.parse(stdout || "{}");
  } catch {
    return {};
  }
}

/** For a process that is exiting, and can no longer wait for a promise. */
export function hookAtExit(harness, event, env) {
  try {
    spawnSync(...invocation(["hook", harness], event.cwd, env, { input: encode(event) }));
  } catch {
    // The next session is told that it is a recovery, and nothing is lost.
  }
}

/** The text of a message or of a tool's result, without thinking and tool calls. */
export function textOf({ content }) {
  if (typeof content === "string") return content.trim();
  const texts = (content ?? []).filter((part) => part.type === "text").map((part) => part.text);
  return texts.join("\n").trim();
}

/** Whether these messages end with the model's answer, and not with an error, an interruption or a tool's result. */
export function endsTurn(messages = []) {
  const last = messages.findLast(({ role }) => ["user", "assistant", "toolResult"].includes(role));
  return last?.role === "assistant" && !["error", "aborted", "toolUse"].includes(last.stopReason);
}
