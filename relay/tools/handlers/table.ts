import type { Handlers } from '../call.ts';
import { signInHandlers } from '../sign-in/handlers.ts';
import { batchHandlers } from './batch.ts';
import { fetchingHandlers } from './fetching.ts';
import { fileHandlers } from './files.ts';
import { inputHandlers } from './input.ts';
import { navigationHandlers } from './navigation.ts';
import { readingHandlers } from './reading.ts';
import { screenshotHandlers } from './screenshot.ts';
import { scriptingHandlers } from './scripting.ts';
import { waitingHandlers } from './waiting.ts';

export const handlers: Handlers = {
  ...navigationHandlers,
  ...readingHandlers,
  ...screenshotHandlers,
  ...inputHandlers,
  ...fileHandlers,
  ...waitingHandlers,
  ...scriptingHandlers,
  ...fetchingHandlers,
  ...batchHandlers,
  ...signInHandlers,
};
