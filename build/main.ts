import { buildApp } from './app.ts';
import { buildExtension } from './extension.ts';
import { buildRelay } from './relay.ts';

await Promise.all([buildApp(), buildExtension(), buildRelay()]);
