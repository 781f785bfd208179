import { expect, test } from 'vitest';
import { prettyJson } from '../../build/model/json.ts';
import { casesJsonSchema } from '../../build/testing/cases/schema.ts';

test('the published schema of cases is current', async () => {
  await expect(prettyJson(casesJsonSchema())).toMatchFileSnapshot('../../schema/cases.schema.json');
});
