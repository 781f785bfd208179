import { createServer, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Script } from './script.ts';
import type { ApiResponse, Json, ModelApi, NativeCall } from './types.ts';

/** The scripted model's HTTP server. It does not listen: the caller hands it connections. */
export function modelServer(api: ModelApi, script: Script, beforeCall: (call: NativeCall) => unknown): Server {
  return createServer(async (request, response) => {
    try {
      const path = request.url?.split('?')[0] ?? '';
      const body = JSON.parse((await text(request)) || '{}');
      const read = request.method === 'POST' ? api.read(path, body) : undefined;
      if (!read) return fail(response, 404, `The scripted model has no ${path}`);
      const reply = script.reply(read, body);
      // Hosts retry a 5xx for minutes, and give up at once on a 400.
      if (!reply) return fail(response, 400, 'Scripted API error');
      if ('call' in reply) await beforeCall(reply.call);
      send(response, api.write(reply, body, path));
    } catch (error) {
      fail(response, 400, `The scripted model could not read the request: ${error}`);
    }
  });
}

/** The texts of a message's content, which every API gives as a string or as a list of parts. */
export function textsOf(content: Json): string[] {
  if (typeof content === 'string') return [content];
  if (Array.isArray(content)) return content.flatMap(textsOf);
  return content ? textsOf(content.text ?? content.content ?? content.encrypted_content) : [];
}

function fail(response: ServerResponse, code: number, message: string): void {
  send(response, { json: { type: 'error', error: { type: 'invalid_request_error', code, message } } }, code);
}

function send(response: ServerResponse, content: ApiResponse, status = 200): void {
  const stream = 'events' in content;
  response.writeHead(status, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  response.end(stream ? content.events.map(serverSentEvent).join('') : JSON.stringify(content.json));
}

function serverSentEvent(event: string | { type?: string }): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
