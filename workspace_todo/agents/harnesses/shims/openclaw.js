// Written by `wtodo install`; `wtodo uninstall` removes it. Passes OpenClaw's events to `wtodo hook openclaw`.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { endsTurn, hook, hookAtExit, textOf } from "./bridge.mjs";

const EDITS = ["edit", "write", "apply_patch"];
const OUR_MCP_TOOLS = "brief list show add update next move link checkpoint todo_write"
  .split(" ")
  .map((name) => `wtodo__${name}`);
const SPAWN_MS = 3000;
// After these, the session's key goes on with an empty conversation.
const CLEARING = ["new", "reset", "idle", "daily", "deleted"];

// OpenClaw may load a plugin more than once in a process, and not every event says where the agent works.
const sessions = (globalThis[Symbol.for("wtodo.openclaw")] ??= endedAtExit(new Map()));

/** `openclaw agent --local` exits without ending its session, which would look like a crash. */
function endedAtExit(open) {
  process.once("exit", (code) => {
    for (const { key, cwd, env, started } of code ? [] : open.values()) {
      if (started) hookAtExit("openclaw", { event: "end", session_id: key, cwd }, env);
    }
  });
  return open;
}

/** Not a subagent's report, another session's message or a notice of OpenClaw's own. */
const isUsers = (provenance) => (provenance?.kind ?? "external_user") === "external_user";

export default {
  id: "wtodo",
  name: "wtodo",
  register(api) {
    // Installed at ROOT/.openclaw/extensions/wtodo, it serves that workspace wherever the agent has its own.
    const above = resolve(api.rootDir, "..", "..", "..");
    const root = api.pluginConfig?.workspace ?? (existsSync(join(above, "WORKSPACE.toml")) ? above : undefined);
    const env = root ? { WTODO_WORKSPACE: root } : {};
    const usualFolder = api.config?.agents?.defaults?.workspace ?? join(homedir(), ".openclaw", "workspace");

    // The key, since it is all that every event has, and the id changes when a transcript is rotated.
    const sessionOf = (ctx) => {
      const key = ctx.sessionKey ?? ctx.sessionId;
      if (!sessions.has(key)) sessions.set(key, { key, env, cwd: usualFolder });
      const session = sessions.get(key);
      session.cwd = ctx.workspaceDir ?? session.cwd;
      return session;
    };
    const tell = async (ctx, event, fields) => {
      const { key, cwd, parent } = sessionOf(ctx);
      const whose = parent ? { session_id: parent, subagent: key } : { session_id: key };
      const answer = key ? await hook("openclaw", { event, ...whose, cwd, ...fields }, env) : {};
      if (answer.failure) api.logger.warn(`wtodo could not be run (${answer.failure}). Run \`wtodo doctor\`.`);
      return answer;
    };
    const toolCall = (tool_name, { path, file_path, command, workdir, input }) => ({
      tool_name,
      tool_input: { path, file_path, command, workdir, input },
    });

    api.on("subagent_spawned", ({ childSessionKey }, { requesterSessionKey }) => {
      const child = sessionOf({ sessionKey: childSessionKey });
      child.parent = sessions.get(requesterSessionKey)?.parent ?? requesterSessionKey;
      child.onSpawned?.();
    });

    // A subagent's first turn may begin before we are told whose it is.
    const parentOf = async (session) => {
      if (session.key?.includes(":subagent:") && !session.parent && !session.started) {
        await new Promise((done) => setTimeout((session.onSpawned = done), SPAWN_MS).unref());
      }
      return session.parent;
    };

    /** A fork that has had no message of its own is told from where it comes. */
    const originOfFork = ({ agentId, sessionKey }, latest) => {
      try {
        const { forkSource, createdAt } = api.runtime.agent.session.getSessionEntry({ agentId, sessionKey });
        const isInherited = latest.timestamp < createdAt;
        return isInherited ? { forked_from: forkSource.sessionKey, forked_at: latest.timestamp / 1000 } : {};
      } catch {
        return {}; // it is no fork, or this OpenClaw does not tell
      }
    };

    const start = async (session, { messages }, ctx) => {
      const latest = messages?.at(-1);
      const origin = latest ? originOfFork(ctx, latest) : {};
      session.started = true;
      // The brief of a conversation that goes on must wait for the new prompt.
      session.briefIsDue = Boolean(latest);
      session.brief = (await tell(ctx, "start", { carries_text: !latest, ...origin })).context;
    };

    // Fires for each turn, and again for the retry that follows a compaction.
    api.on("before_prompt_build", async (event, ctx) => {
      const session = sessionOf(ctx);
      if (await parentOf(session)) {
        session.brief ??= (await tell(ctx, "subagent")).context;
        return { appendSystemContext: session.brief };
      }
      if (!session.started) await start(session, event, ctx);
      if (!ctx.runId || ctx.runId !== session.runId) {
        session.runId = ctx.runId;
        session.byUser = (ctx.trigger ?? "user") === "user" && isUsers(ctx.inputProvenance);
        const prompt = event.currentUserMessage ?? event.prompt;
        session.advice = session.byUser ? (await tell(ctx, "prompt", { prompt, holds_brief: true })).context : undefined;
      }
      // Otherwise the brief stays the same from one turn to the next, so that the provider's cache stays valid.
      if (session.briefIsDue) {
        session.briefIsDue = false;
        session.brief = (await tell(ctx, "restore")).context;
      }
      return { appendSystemContext: session.brief, prependContext: session.advice };
    });

    // This hook must return at once.
    api.on("before_message_write", ({ message }, ctx) => {
      const session = sessions.get(ctx.sessionKey);
      if (!session?.byUser) return;
      if (message.role === "assistant" && textOf(message)) tell(ctx, "speech", { reply: textOf(message) });
    });

    api.on("agent_end", async ({ messages }, ctx) => {
      if (sessionOf(ctx).byUser) await tell(ctx, endsTurn(messages) ? "reply" : "waiting");
    });

    api.on("before_compaction", async (_event, ctx) => {
      sessionOf(ctx).briefIsDue = true;
      await tell(ctx, "compacting");
    });

    api.on("session_end", async ({ reason }, ctx) => {
      if (reason === "compaction") return;
      const told = tell(ctx, "end", { cleared: CLEARING.includes(reason) });
      sessions.delete(sessionOf(ctx).key); // at once, since the next conversation may begin before wtodo has answered
      await told;
    });

    api.on("resolve_exec_env", ({ sessionKey }) =>
      sessionKey ? { ...env, WTODO_SESSION: sessions.get(sessionKey)?.parent ?? sessionKey } : env,
    );

    api.on(
      "before_tool_call",
      async ({ toolName, params }, ctx) => {
        const { deny } = await tell(ctx, "before_tool", toolCall(toolName, params));
        if (deny) return { block: true, blockReason: deny };
      },
      { matcher: EDITS },
    );

    api.on(
      "before_tool_call",
      ({ params }, ctx) => ({ params: { ...params, wtodo_session: sessionOf(ctx).parent ?? sessionOf(ctx).key } }),
      { matcher: OUR_MCP_TOOLS },
    );

    api.registerAgentToolResultMiddleware(
      async ({ toolName, args, result, isError }, ctx) => {
        const failed = Boolean(isError || result.details?.exitCode);
        const error = failed ? textOf(result) : undefined;
        const { context } = await tell(ctx, "after_tool", { ...toolCall(toolName, args), failed, error });
        if (context) return { result: { ...result, content: [...result.content, { type: "text", text: context }] } };
      },
      { runtimes: ["openclaw"], matcher: [...EDITS, "read", "ls", "exec"] },
    );
  },
};
