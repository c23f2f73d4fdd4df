// Written by `wtodo install`; `wtodo uninstall` removes it. Passes OpenCode's events to `wtodo hook opencode`.
import { hook, hookAtExit } from "./wtodo/bridge.mjs";

const LOADED = Symbol.for("wtodo.opencode");
const EDITS = ["edit", "write", "apply_patch"];
const WATCHED = [...EDITS, "read", "grep", "glob", "bash", "todowrite"];
const OUR_MCP_TOOLS = /^wtodo_(brief|list|show|add|update|next|move|link|checkpoint|todo_write)$/;
const AWAITED = { "permission.asked": "permission", "question.asked": "answer" };
const ANSWERS = ["permission.replied", "question.replied", "question.rejected"];
const MOST_SESSIONS_SEARCHED = 20;

export const Wtodo = async ({ client, directory }) => {
  // It may be installed both in the workspace and in the home folder. A server may have several folders open.
  const loaded = (globalThis[LOADED] ??= new Set());
  if (loaded.has(directory)) return {};
  loaded.add(directory);
  const sessions = new Map();

  /** `root` is the session that wtodo knows: this one, or for a subagent the one that the user talks to. */
  const sessionOf = async (id) => {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } }).catch(() => ({}))).data?.parentID;
      const root = parent ? (await sessionOf(parent)).root : id;
      if (!sessions.has(id)) sessions.set(id, { id, root, subagent: parent ? id : undefined });
    }
    return sessions.get(id);
  };
  const eventOf = ({ root, subagent }, event) => ({ event, session_id: root, subagent, cwd: directory });
  const tell = async (session, event, fields) => {
    const answer = await hook("opencode", { ...eventOf(session, event), ...fields });
    if (answer.failure && event === "start") {
      const message = `wtodo could not be run (${answer.failure}). Run \`wtodo install opencode\` again.`;
      client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    }
    return answer;
  };
  const toolCall = (tool_name, { filePath, path, pattern, command, workdir, patchText, todos } = {}) => ({
    tool_name,
    tool_input: { path: filePath ?? path, pattern, command, workdir, input: patchText, todos },
  });

  // OpenCode never ends a session. One that lies idle while the user turns to another has been left.
  const start = async (session) => {
    for (const other of sessions.values()) {
      if (!other.started || !other.idle) continue;
      other.started = false;
      await tell(other, "end");
    }
    session.started = true;
    const latest = (await messagesOf(session.id, { limit: 1 })).at(-1)?.info;
    const origin = latest ? await originOfFork(session.id, latest) : {};
    // The brief of a conversation that goes on must wait for the new prompt.
    session.briefIsDue = Boolean(latest);
    session.brief = (await tell(session, "start", { carries_text: !latest, ...origin })).context;
  };

  const messagesOf = async (id, query) =>
    (await client.session.messages({ path: { id }, query }).catch(() => ({}))).data ?? [];

  /** A fork does not name its parent. Its messages keep their times, so the latest is found in the session it is from. */
  const originOfFork = async (id, { role, time }) => {
    const fork = (await client.session.get({ path: { id } }).catch(() => ({}))).data;
    if (!fork || fork.time.created <= time.created) return {};
    const all = (await client.session.list().catch(() => ({}))).data ?? [];
    const older = all.filter((other) => !other.parentID && other.time.created <= time.created);
    const hasItsTitle = (other) => Number(fork.title.startsWith(other.title));
    for (const other of older.sort((a, b) => hasItsTitle(b) - hasItsTitle(a)).slice(0, MOST_SESSIONS_SEARCHED)) {
      const messages = await messagesOf(other.id);
      if (messages.some(({ info }) => info.role === role && info.time.created === time.created)) {
        return { forked_from: other.id, forked_at: (time.completed ?? time.created) / 1000 };
      }
    }
    return {};
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const session = await sessionOf(sessionID);
      if (session.subagent) {
        session.brief = (await tell(session, "subagent")).context;
        return;
      }
      session.idle = false;
      session.answering = true;
      if (!session.started) await start(session);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!typed.length) return;
      const prompt = typed.map((part) => part.text).join("\n");
      const { context } = await tell(session, "prompt", { prompt, holds_brief: true });
      if (context) parts.push({ ...typed[0], id: `${parts.at(-1).id}w`, text: context, synthetic: true });
    },

    // The brief stays the same from one request to the next, so that the provider's cache stays valid.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const session = sessions.get(sessionID);
      if (!session) return;
      if (session.summarising) {
        session.summarising = false;
        return;
      }
      session.failed = false;
      if (session.briefIsDue) {
        session.briefIsDue = false;
        session.brief = (await tell(session, "restore")).context;
      }
      if (session.brief) system.push(session.brief);
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      const session = await sessionOf(sessionID);
      if (session.subagent) return;
      session.summarising = session.briefIsDue = true;
      await tell(session, "compacting");
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      const session = await sessionOf(sessionID);
      const isSummary = session.briefIsDue;
      if (!session.subagent && !isSummary) await tell(session, "speech", { reply: text });
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const session = await sessionOf(sessionID);
      if (OUR_MCP_TOOLS.test(tool) && args) args.wtodo_session = session.root;
      if (!EDITS.includes(tool)) return;
      const { deny } = await tell(session, "before_tool", toolCall(tool, args));
      if (deny) throw new Error(deny);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!WATCHED.includes(tool)) return;
      const failed = Boolean(result?.metadata?.exit);
      const call = { ...toolCall(tool, args), failed, error: failed ? result.output : undefined };
      const { context } = await tell(await sessionOf(sessionID), "after_tool", call);
      if (context && result) result.output += `\n\n${context}`;
    },

    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.WTODO_SESSION = (await sessionOf(sessionID)).root;
    },

    event: async ({ event }) => {
      const session = sessions.get(event.properties?.sessionID);
      if (session && AWAITED[event.type]) await tell(session, "waiting", { awaited: AWAITED[event.type] });
      if (session && ANSWERS.includes(event.type)) await tell(session, "answered");
      if (!session?.started) return;
      if (event.type === "session.error") session.failed = true; // an interruption is one too
      if (event.type !== "session.idle") return;
      session.idle = true;
      session.isEndingTurn = session.answering && !session.failed;
      session.answering = false;
      await tell(session, session.isEndingTurn ? "reply" : "waiting");
      session.isEndingTurn = false;
    },

    dispose: async () => {
      loaded.delete(directory);
      for (const session of sessions.values()) {
        if (session.isEndingTurn) hookAtExit("opencode", eventOf(session, "reply"));
        if (session.started) hookAtExit("opencode", eventOf(session, "end"));
      }
    },
  };
};
