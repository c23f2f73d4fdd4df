// Written by `wtodo install`; `wtodo uninstall` removes it. Passes OpenClaw's events to `wtodo hook openclaw`.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { hook, hookAtExit, lastReply } from "./bridge.mjs";

const EDITS = ["edit", "write", "apply_patch"];
const OUR_MCP_TOOLS = "brief list show add update next move link checkpoint todo_write"
  .split(" ")
  .map((name) => `wtodo__${name}`);
const SPAWN_MS = 3000;
const AGES = /\b\d+[smhd]( \d+m)? ago/g;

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

    // Fires for each turn, and again for the retry that follows a compaction.
    api.on("before_prompt_build", async (event, ctx) => {
      const session = sessionOf(ctx);
      if (await parentOf(session)) {
        session.brief ??= (await tell(ctx, "subagent")).context;
        return { appendSystemContext: session.brief };
      }
      const { context: brief } = await tell(ctx, session.started ? "restore" : "start");
      session.started = true;
      // A system prompt that differs only in its ages would throw away the provider's cache for nothing.
      if (brief?.replace(AGES, "") !== session.brief?.replace(AGES, "")) session.brief = brief;
      if (!ctx.runId || ctx.runId !== session.runId) {
        session.runId = ctx.runId;
        session.byUser = (ctx.trigger ?? "user") === "user";
        const prompt = event.currentUserMessage ?? event.prompt;
        session.advice = session.byUser ? (await tell(ctx, "prompt", { prompt })).context : undefined;
      }
      return { appendSystemContext: session.brief, prependContext: session.advice };
    });

    api.on("agent_end", async ({ messages }, ctx) => {
      if (sessionOf(ctx).byUser) await tell(ctx, "reply", { reply: lastReply(messages) });
    });

    api.on("before_compaction", async (_event, ctx) => {
      await tell(ctx, "compacting");
    });

    api.on("session_end", async ({ reason }, ctx) => {
      if (reason === "compaction") return;
      await tell(ctx, "end");
      sessions.delete(sessionOf(ctx).key);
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
        const { context } = await tell(ctx, "after_tool", { ...toolCall(toolName, args), failed });
        if (context) return { result: { ...result, content: [...result.content, { type: "text", text: context }] } };
      },
      { runtimes: ["openclaw"], matcher: [...EDITS, "read", "ls", "exec"] },
    );
  },
};
