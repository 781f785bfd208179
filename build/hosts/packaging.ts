/** What a host asks of a release, beyond the zip that every host gets. It is the `packaging` of its release.ts. */
export interface Packaging {
  /** Its plugin is an npm package. */
  npm?: boolean;
  /** More names for the zip, where the host picks a release's asset by name. */
  aliases?(plugin: string): string[];
  /** What its users must do after any update. */
  afterUpdate?: string;
}

export const loadPackaging = async (host: string): Promise<Packaging> =>
  (await import(`./${host}/release.ts`)).packaging;
