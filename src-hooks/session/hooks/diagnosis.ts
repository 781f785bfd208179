import { reportingSettings } from 'lib/settings/settings.ts';
import { diagnose, readRequirements } from '../src/diagnosis.ts';

export default reportingSettings('session', async (_input, ctx) => {
  const findings = await Promise.all(readRequirements(ctx.config.programs).map(diagnose));
  const text = findings.filter(Boolean).join('\n');
  if (text) return { context: text, message: text };
});
