import type { DataHome } from '../model/protocol.ts';
import { dataDirOf } from './folders.ts';
import { openLoader } from './loader.ts';

/** The build puts it in front of this code. */
declare const home: DataHome;

openLoader(__dirname, `${dataDirOf(home)}/code/${home.copy}`).load('dispatch.cjs');
