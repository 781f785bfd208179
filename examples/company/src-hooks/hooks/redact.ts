import type { Hook } from 'hookwright';

// Acme's API tokens, and the ids of AWS access keys.
const SECRET = /\b(acme_[A-Za-z0-9]{24}|AKIA[A-Z0-9]{16})\b/g;

/** Keeps tokens in a tool's output from the model. */
const redact: Hook<'PostToolUse' | 'PostToolUseFailure'> = ({ output }) => ({
  output: output.replace(SECRET, '[redacted]'),
});
export default redact;
