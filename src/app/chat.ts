import { cacheFolder } from '../io/cache-folder'
import type { FindOptions } from '../config/load/find'
import { loadProject } from '../project/load'
import { serveChat, type ChatEvent } from '../runtime/chat/chat'

export type ChatRequest = ChatEvent & FindOptions

/** Does the team's part at one moment of a chat. `context` is for the agent to read. */
export async function onChatEvent({ cwd, config, ...event }: ChatRequest): Promise<{ context?: string }> {
  const { root, squad } = await loadProject({ cwd, config })
  return { context: squad.hooks.memory ? await serveChat(root, squad, event, cacheFolder()) : undefined }
}
