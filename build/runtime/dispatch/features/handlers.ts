import { runHandler } from '../../handler/handler.ts';
import { linger } from '../../handler/linger.ts';
import { surroundingsChanged } from '../../handler/surroundings.ts';

export const handlers = { runHandler, linger, surroundingsChanged };
