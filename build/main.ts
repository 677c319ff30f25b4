import { buildExtension } from './extension.ts';
import { buildRelay } from './relay.ts';

await Promise.all([buildExtension(), buildRelay()]);
