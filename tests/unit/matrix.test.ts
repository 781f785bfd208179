import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HOST_NAMES, hosts } from '../../build/hosts/index.ts';
import { packageRoot } from '../../build/util/package-root.ts';
import { supportMatrix } from '../support/contract/matrix.ts';

const page = (name) => path.join(packageRoot, 'docs/hosts', `${name}.md`);
const MARK = '<!-- Generated from here on: npx vitest run tests/unit/matrix.test.ts -u -->\n';

test('the support matrix is current', async () => {
  const [intro] = fs.readFileSync(page('README'), 'utf8').split(MARK);
  await expect(`${intro}${MARK}\n${supportMatrix()}`).toMatchFileSnapshot(page('README'));
});

test.each(HOST_NAMES)(
  "%s's page names the version that the suite runs, or says that it is unverified",
  async (host) => {
    const { driver } = await hosts[host].harness();
    expect(fs.readFileSync(page(host), 'utf8')).toContain(driver?.version ?? `# ${hosts[host].title} (unverified)`);
  },
);
