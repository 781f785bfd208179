import path from 'node:path';
import fs from 'fs-extra';
import { expect, test, vi } from 'vitest';
import { hostsWhere } from '../support/host-lists.ts';
import { copyPlugin, describeHosts, loggedLines, openHost } from '../support/hosts.ts';
import { MCP_SERVER } from '../support/native-plugin.ts';
import { buildPlugin } from '../support/project.ts';

const stdio = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.cjs'] };
const pluginIn = (workspace, host, hooks, mcpServers, server) => {
  const files = { 'server.cjs': server, '.mcp.json': JSON.stringify({ mcpServers }) };
  return copyPlugin(workspace, buildPlugin(hooks, { files, hosts: [host] }), host);
};

const MCP_HOSTS = hostsWhere(({ spec }) => spec.components.mcp);

describeHosts(MCP_HOSTS, 'an MCP tool with a long name', (host) => {
  const [server, tool] = ['code-review-service', 'delete_pending_pull_request_review_comment_thread'];

  const native = {
    copilot: 'code-review-service-delete_pending_pull_request_review_comment_t',
    gemini: 'mcp_code-review-service_delete..._request_review_comment_thread',
    droid: 'code-review-service___delete_pending_pull_request_revie_a19bd748',
    qwen: 'mcp__code-review-service__delete_pending_pull_request_r_1dpwiyg',
  }[host];

  test('meets its guard, even where the host shortens it', async () => {
    const workspace = await openHost(host);
    const code = `(i) => i.tool_input.text === 'bad' ? { deny: 'NO ' + i.tool_name } : undefined`;
    // These tell hooks only the shortened name, so there a guard must match by the name's start.
    const byStart = ['droid', 'qwen'].includes(host);
    const name = `mcp__plugin_acme_${server}__${byStart ? 'delete_pending' : tool}`;
    const guard = { event: 'PreToolUse', matcher: byStart ? `${name}.*` : name, code };
    const plugin = pluginIn(workspace, host, { guard }, { [server]: stdio }, MCP_SERVER.replace("'echo'", `'${tool}'`));
    const call = native ? { native } : { mcp: { plugin: 'acme', server, tool } };
    const steps = ['bad', 'good'].map((text) => ({ ...call, input: { text } }));
    const { calls } = await workspace.session({ steps, plugins: [plugin], trustProject: true });
    expect(calls[0].result).toContain(`NO ${name}`);
    expect(calls[1].result).toContain('echoed good');
  });
});

describeHosts(['codex'], 'variables in .mcp.json', (host) => {
  const env = { ACME_TOKEN: 'from-the-user' };

  test("reach a server's environment", async () => {
    const workspace = await openHost(host, { env });
    const server = MCP_SERVER.replace("'echoed '", 'process.env.ACME_TOKEN + process.env.FIXED');
    const demo = { ...stdio, env: { ACME_TOKEN: '${ACME_TOKEN}', FIXED: '/fixed/' } };
    const steps = [{ mcp: { plugin: 'acme', server: 'demo', tool: 'echo' }, input: { text: 'hi' } }];
    const seen = await workspace.session({ steps, env, plugins: [pluginIn(workspace, host, {}, { demo }, server)] });
    expect(seen.calls[0].result).toContain('from-the-user/fixed/hi');
  });

  test("reach a server's headers", async () => {
    const workspace = await openHost(host, { env });
    const listener = `const fs = require('fs');
      require('http').createServer((request, response) => {
        fs.appendFileSync(process.env.HOME + '/headers', JSON.stringify(request.headers) + '\\n');
        response.writeHead(400).end();
      }).listen(0, '127.0.0.1', function () { fs.writeFileSync(process.env.HOME + '/port', String(this.address().port)); });`;
    void workspace.exec(['node', '-e', listener]).catch(() => {});
    const port = await vi.waitFor(
      () => fs.readFileSync(path.join(workspace.home, 'port'), 'utf8').match(/\d+/)[0],
      10_000,
    );
    const headers = { Authorization: 'Bearer ${ACME_TOKEN}', 'X-Key': '${ACME_TOKEN}', 'X-Fixed': 'fixed' };
    const remote = { type: 'http', url: `http://127.0.0.1:${port}/mcp`, headers };
    await workspace.session({ steps: [], env, plugins: [pluginIn(workspace, host, {}, { remote }, '')] });
    expect(loggedLines(workspace.home, 'headers').map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ authorization: 'Bearer from-the-user', 'x-key': 'from-the-user', 'x-fixed': 'fixed' }),
    );
  });
});
