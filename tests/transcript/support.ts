import path from 'node:path';
import fs from 'fs-extra';
import { hosts } from '../../build/hosts/index.ts';
import { transcriptFile } from '../../build/plan/transcript.ts';
import { scratch } from '../support/project.ts';

/**
 * One scripted session as each real host logged it, with long texts cut and most bookkeeping left out. It has hooks'
 * context, a failed and a refused command, a subagent, a refused stop, a compaction and a resume.
 */
export const sampleLines = (name: string) =>
  fs.readFileSync(path.join(import.meta.dirname, 'samples', `${name}.jsonl`), 'utf8').split(/(?<=\n)/);

/** The reader that ships for this host, on a file of its own with this text. */
export function readerOf(host: string, text?: string, raw = {}) {
  const dir = scratch();
  const [module, file, copies] = ['transcript.cjs', 'session.jsonl', 'copies'].map((name) => path.join(dir, name));
  fs.writeFileSync(module, transcriptFile(hosts[host]).content);
  if (text !== undefined) fs.writeFileSync(file, text);
  const input = { session_id: 'one', cwd: '/project', transcript_path: file };
  const source = { input, raw, plugin: 'acme', mcpServers: ['my-db'] };
  const { openTranscript, claudeTranscriptFile } = require(module);
  return {
    module,
    file,
    copies,
    source,
    open: () => openTranscript(source),
    copy: () => claudeTranscriptFile(source, copies),
  };
}

/** Each entry as a short line. */
export const outline = (entries) =>
  [...entries].map(({ type, text, tool_name, tool_input, result }) =>
    type === 'tool'
      ? `${tool_name} ${tool_input.command ?? tool_input.file_path ?? tool_input.text ?? tool_input.prompt}${result?.failed ? ' (failed)' : ''}`
      : `${type} ${text}`,
  );
