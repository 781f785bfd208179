import fs from 'node:fs';
import type { DataHome } from '../model/protocol.ts';
import { openLoader } from './loader.ts';
import { currentFolder, dataDirOf } from './store/folders.ts';
import { isInProject } from './store/project.ts';

/** The build puts it in front of this code. */
declare const home: DataHome;

const cacheDir = `${dataDirOf(home)}/code/${home.copy}`;
// The cache is code that we run, so it must not be one that a cloned repository has pointed this variable at.
const isForeign =
  process.env.XDG_DATA_HOME && !process.env[home.variable ?? ''] && isInProject(cacheDir, currentFolder());
// With this option the launcher spares Node its slow way of following the links in this file's path. They must still be
// followed: under a linked path, a Node script that asks whether it is the main module finds that it is not, and does nothing.
const codeDir = process.execArgv.includes('--preserve-symlinks-main') ? fs.realpathSync.native(__dirname) : __dirname;
openLoader(codeDir, isForeign ? undefined : cacheDir).load('dispatch.cjs');
