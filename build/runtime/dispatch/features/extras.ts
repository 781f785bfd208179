import { runShared } from '../../store/claim.ts';
import { runBackground, startBackground } from '../background.ts';
import { deferEvents, withUndelivered } from '../deferred.ts';
import { offerRewrite } from '../rewrite-offer.ts';
import { openSettings } from '../settings.ts';

export const extras = {
  runShared,
  deferEvents,
  withUndelivered,
  startBackground,
  runBackground,
  openSettings,
  offerRewrite,
};
