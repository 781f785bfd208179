import { posix as path } from 'node:path';
import { handlersIn } from '../../adapter/extensions/installs.ts';
import { extensionRollout } from '../../adapter/extensions/rollout.ts';
import { asList } from '../../adapter/installs/records.ts';
import { HOOKS_PATH } from '../../adapter/manifest.ts';
import { replaceItems, withKey } from '../../adapter/rollout/settings.ts';
import type { Offer, Rollout } from '../../adapter/rollout/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject } from '../../model/json.ts';
import { FORMAT } from './config.ts';

const wiring = extensionRollout({
  ...FORMAT,
  title: 'Gemini CLI',
  hooksPath: HOOKS_PATH,
  nameInSettings: (name, { dir }) => `${dir}/${path.basename(name)}`,
  approval: 'Start `gemini` in this folder, and trust it.',
});

export const rollout: Rollout = {
  ...wiring,

  write(settings, offer) {
    const wired = wiring.write(settings, offer);
    // Someone may have the extension installed too, in any version. Here its handlers are off, so that none runs twice.
    const [before, after] = [extensionNames(settings, offer), extensionNames(wired, offer)];
    const config = asObject(settings.hooksConfig);
    const isOurs = (name: unknown) => [...before, ...after].includes(String(name));
    const disabled = replaceItems(asList(config.disabled), isOurs, after);
    return withKey(wired, 'hooksConfig', withKey(config, 'disabled', disabled));
  },
};

/** What the extension calls each of our handlers in these settings. */
const extensionNames = (settings: JsonObject, offer: Offer) =>
  handlersIn(settings).flatMap((handler) => {
    const plugin = offer.pluginIn(FORMAT.folderOf(handler));
    return plugin ? `${plugin}/${path.basename(String(handler.name))}` : [];
  });
