import { BUILD, VERSION } from '../protocol/build-info.ts';
import type { Home } from '../protocol/home.ts';
import { ensureSecrets } from '../protocol/secrets.ts';
import { answerRequests, takePort } from './listener.ts';
import { Log } from './log.ts';
import { createServices, type Services } from './services.ts';

/** launchd kills a job 20 s after asking it to stop. */
const EXIT_TIMEOUT_MS = 15_000;

/** Runs the relay in this process, and ends the process when told to stop. Resolves once it is listening. */
export async function serve(home: Home): Promise<void> {
  const secrets = ensureSecrets(home);
  const server = await takePort(home.port);
  const log = new Log(home.logFile);
  let services: Services;

  // Sockets are left to die with the process: to the extension that is a restart, and agents keep their tabs.
  async function exit(reason: string, exitCode = 0): Promise<void> {
    if (!server.listening) return;
    server.close();
    log.write(`Stopping: ${reason}`);
    setTimeout(() => process.exit(1), EXIT_TIMEOUT_MS);
    try {
      await services.browsers.close();
      await services.guard.close();
    } catch (error) {
      log.write(`Did not stop cleanly: ${log.coded(error, 'stopping').message}`);
    }
    process.exit(exitCode);
  }

  try {
    services = createServices({ home, secrets, log, exit });
  } catch (error) {
    server.close();
    throw error;
  }
  answerRequests(server, services);

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => exit(signal));
  // Whoever started the relay may have closed its end of these.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stream.destroy());
  process.on('unhandledRejection', (error) => log.write(`Unhandled: ${log.coded(error, 'a promise').message}`));
  process.on('uncaughtException', (error) => exit(log.coded(error, 'the relay').message, 1));

  log.write(`Started ${VERSION} (${BUILD}) on port ${home.port}, pid ${process.pid}`);
  console.log(`Chrome Relay ${VERSION} is listening on 127.0.0.1:${home.port}.`);
  services.browsers.restore();
}
