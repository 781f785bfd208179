/** By name. The CLI's bundle fills this in with the templates that every build needs, so that its code cache holds them. */
export const precompiled: Record<string, (data: object) => string> = {};
