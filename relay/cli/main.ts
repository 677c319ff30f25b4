#!/usr/bin/env node
import { join } from 'node:path';
import { homeFromEnv } from '../protocol/home.ts';

if (process.argv[2] === 'serve') {
  require(join(__dirname, 'server.cjs'))
    .serve(homeFromEnv())
    .catch((error: Error) => {
      console.error(error.message);
      process.exit(1);
    });
}
