import { RUN_MARK } from '../script/kill.ts';
import { enter } from '../store/folders.ts';

const realEnv = process.env;
/** What `process.env` gives. A handler can replace it whole. */
let shownEnv = realEnv;
/** The variables as they were when a handler first reached for them. Until then there is no need to compare. */
let formerValues: NodeJS.ProcessEnv | undefined;
let formerFolder: string | undefined;
/** The running handler's mark. */
let mark: string | undefined;

/** Notes what handlers do to the variables and the working folder, so that it can be undone. */
export function watchSurroundings(): void {
  const { chdir, loadEnvFile } = process;
  Object.defineProperty(process, 'env', {
    get() {
      noteVariables();
      return shownEnv;
    },
    set(env) {
      shownEnv = env;
    },
  });
  process.chdir = (dir) => {
    formerFolder ??= process.cwd();
    chdir(dir);
  };
  // It sets variables without going through `process.env`. Node 18 does not have it.
  process.loadEnvFile &&= (file) => {
    noteVariables();
    loadEnvFile(file);
  };
}

function noteVariables(): void {
  if (formerValues) return;
  formerValues = { ...realEnv };
  if (mark) markChildren(mark);
}

/** Gives the next handler's children a mark by which they can be found. Node reads the variables to start any child. */
export function markChildren(next: string): void {
  mark = next;
  if (!formerValues) return;
  realEnv[RUN_MARK] = mark;
  formerValues[RUN_MARK] = mark;
}

export const surroundingsChanged = (): boolean =>
  formerFolder !== undefined || shownEnv !== realEnv || changedVariables().length > 0;

export function restoreSurroundings(): void {
  for (const name of changedVariables()) {
    if (formerValues?.[name] === undefined) delete realEnv[name];
    else realEnv[name] = formerValues[name];
  }
  shownEnv = realEnv;
  enter(formerFolder);
  formerFolder = undefined;
}

function changedVariables(): string[] {
  if (!formerValues) return [];
  const [before, now] = [formerValues, { ...realEnv }];
  return Object.keys({ ...before, ...now }).filter((name) => before[name] !== now[name]);
}
