import fs from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

// In the built plugin too, this is the folder of this file, and the pages ship beside it.
const folder = new URL('.', import.meta.url);
const pages = fs
  .readdirSync(folder)
  .filter((name) => name.endsWith('.md'))
  .map((name) => fs.readFileSync(new URL(name, folder), 'utf8'));

const server = new McpServer({ name: 'runbooks', version: '1.0.0' });

server.registerTool(
  'search',
  { description: "Finds Acme's runbooks that hold a word.", inputSchema: z.object({ word: z.string() }) },
  ({ word }) => {
    const found = pages.filter((page) => page.toLowerCase().includes(word.toLowerCase()));
    const text = [...found, `For anything else, ask in ${process.env.HELP_CHANNEL}.`].join('\n');
    return { content: [{ type: 'text', text }] };
  },
);

await server.connect(new StdioServerTransport());
