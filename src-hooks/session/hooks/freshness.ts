import { numberSetting, reportingSettings } from 'lib/settings/settings.ts';
import { describeFreshness } from '../src/freshness.ts';

export default reportingSettings('session', async (_input, ctx) => {
  const seconds = numberSetting(ctx.config, 'fetchSeconds', 15);
  const context = seconds > 0 && (await describeFreshness(ctx.projectDir, seconds * 1000));
  if (context) return { context };
});
