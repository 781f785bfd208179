import fs from 'node:fs';
import path from 'node:path';

/**
 * `npm install --global <git URL>` prepares its temporary clone with an inner `npm install`, which inherits --global.
 * That replaces the folder that the outer npm is filling, dependencies and all, with a link to the clone, which is
 * then deleted. The outer npm runs `prepare` once more before it unpacks, and this puts the folder back then.
 * @param {string} root
 */
export function mendGlobalInstall(root) {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInner } = process.env;
  if (!prefix || isInner || !path.basename(root).startsWith('git-clone')) return;
  const target = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/hookwright');
  const isLink = fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !fs.existsSync(target) || fs.realpathSync(target) !== fs.realpathSync(root)) return;

  fs.unlinkSync(target);
  const { packages } = JSON.parse(fs.readFileSync('package-lock.json', 'utf8'));
  for (const [folder, { dev }] of Object.entries(packages)) {
    if (folder && !dev && fs.existsSync(folder)) fs.cpSync(folder, path.join(target, folder), { recursive: true });
  }
}
