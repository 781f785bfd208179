/** As `toISOString`, which makes V8 look up the local time zone although it has no use for it. A refusal would wait for that. */
export function isoTime(date: Date): string {
  const padded = (number: number, digits = 2) => String(number).padStart(digits, '0');
  const day = `${date.getUTCFullYear()}-${padded(date.getUTCMonth() + 1)}-${padded(date.getUTCDate())}`;
  const time = `${padded(date.getUTCHours())}:${padded(date.getUTCMinutes())}:${padded(date.getUTCSeconds())}`;
  return `${day}T${time}.${padded(date.getUTCMilliseconds(), 3)}Z`;
}
