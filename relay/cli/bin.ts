#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the commands would be a sixth of what a quick one costs, so the build does it ahead of time.
// A V8 of another version turns that cache down, and compiles as usual.
const filename = join(__dirname, 'commands.cjs');
const cache = join(__dirname, 'commands.cache');
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()(require, __dirname);
