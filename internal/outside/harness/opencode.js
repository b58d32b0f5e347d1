// Dipper's plugin for OpenCode. `dipper setup` wrote it, and `dipper setup --undo` removes it.
// It passes OpenCode's events to `dipper hook`, in the form in which Claude Code sends its own.
import { execFile } from "node:child_process"

export const Dipper = async ({ directory }) => {
  // hook resolves to the text for the model. It never rejects: without Dipper, work goes on.
  const hook = (verb, input, timeout = 10000) =>
    new Promise((resolve) => {
      const child = execFile("dipper", ["hook", verb, "--harness", "opencode"], { cwd: directory, timeout }, (_, stdout) => {
        try {
          resolve(JSON.parse(stdout).hookSpecificOutput.additionalContext)
        } catch {
          resolve("")
        }
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ cwd: directory, ...input }))
    }).catch(() => "")

  // The system prompt is built anew for every request, so each session's brief is kept.
  const briefs = new Map()
  const subagents = new Set()
  const start = (session, source) => {
    const agent = subagents.has(session) ? session : undefined
    briefs.set(session, hook("start", { session_id: session, agent_id: agent, source }, 30000))
  }
  const briefOf = (session) => {
    if (!briefs.has(session)) start(session, "startup")
    return briefs.get(session)
  }

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id)
      if (type === "session.compacted") start(properties.sessionID, "compact")
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = sessionID && (await briefOf(sessionID))
      if (brief) system.push(brief)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      await briefOf(sessionID)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      const text = await hook("prompt", { session_id: sessionID, prompt: typed.map((part) => part.text).join("\n") })
      // Parts are ordered by id, so this one follows the prompt.
      if (text) parts.push({ id: typed.at(-1).id + "d", sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!["bash", "read", "edit", "write", "apply_patch"].includes(tool)) return
      const text = await hook("tool", {
        session_id: sessionID,
        tool_name: tool,
        tool_input: { command: args.command ?? args.patchText, file_path: args.filePath },
        tool_response: tool === "bash" ? result.output : "",
        exit_code: result.metadata?.exit,
      })
      if (text) result.output += "\n\n[dipper]\n" + text
    },

    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID
    },
  }
}
