import { runScript } from '../script/script.ts';
import { runShared } from '../store/claim.ts';
import { runBackground, startBackground } from './background.ts';
import { deferEvents, withUndelivered } from './deferred.ts';
import { offerRewrite } from './rewrite-offer.ts';
import { openSettings } from './settings.ts';

/**
 * The parts that a plugin of plain handlers never calls. Its dispatcher is built without them, as they are a quarter of
 * the code that each call has to load. `needsExtras` in plan/dispatcher.ts decides.
 */
export const extras = {
  runScript,
  runShared,
  deferEvents,
  withUndelivered,
  startBackground,
  runBackground,
  openSettings,
  offerRewrite,
};
export type Extras = typeof extras;
