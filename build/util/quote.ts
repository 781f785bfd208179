/** One POSIX shell word that means exactly this text. */
export const shQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A PowerShell string that means exactly this text. PowerShell takes curly quotes for straight ones. */
export const psQuote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
