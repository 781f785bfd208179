import type { ArchiveFile } from '../../output/archive.ts';
import type { Repository } from './repository.ts';

export interface NewCommit {
  branch: string;
  message: string;
  /** The ids of its parents. The branch, if it exists, must be one of them or lie before one. */
  parents: string[];
  /** All of its files. Absent to move the branch to the first parent, with no new commit. */
  files?: ArchiveFile[];
}

/** Commits exact bytes straight to git's objects: no filter, hook, index or working tree takes part. */
export async function writeCommits(repository: Repository, commits: NewCommit[]): Promise<void> {
  // A CI job often has no identity, and these commits need none.
  const committer = await repository.git('var', 'GIT_COMMITTER_IDENT').then(
    (ident) => ident.trim(),
    () => `hookwright <> ${Math.floor(Date.now() / 1000)} +0000`,
  );
  await repository.feed(['fast-import', '--quiet', '--done'], fastImportStream(commits, committer));
}

/** The format is at https://git-scm.com/docs/git-fast-import. */
function* fastImportStream(commits: NewCommit[], committer: string): Iterable<string | Buffer> {
  // Hosts share most of a plugin's files, so each is sent once.
  const marks = new Map<Buffer, number>();
  for (const { content } of commits.flatMap(({ files = [] }) => files)) {
    if (marks.has(content)) continue;
    marks.set(content, marks.size + 1);
    yield* [`blob\nmark :${marks.size}\ndata ${content.length}\n`, content, '\n'];
  }
  for (const { branch, message, parents, files } of commits) {
    const ancestry = parents.map((id, index) => `${index === 0 ? 'from' : 'merge'} ${id}\n`).join('');
    if (!files) {
      yield `reset refs/heads/${branch}\n${ancestry}`;
      continue;
    }
    yield `commit refs/heads/${branch}\ncommitter ${committer}\n`;
    yield `data ${Buffer.byteLength(message)}\n${message}\n${ancestry}deleteall\n`;
    for (const { path, content, executable } of files)
      yield `M ${executable ? 100755 : 100644} :${marks.get(content)} ${JSON.stringify(path)}\n`;
  }
  yield 'done\n';
}
