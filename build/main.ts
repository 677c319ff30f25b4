import { buildRelay } from './relay.ts';

await Promise.all([buildRelay()]);
