import { build } from 'plist';

export interface Job {
  label: string;
  /** The program and its arguments. launchd searches no PATH of the person's, so the program is absolute. */
  command: string[];
  env: Record<string, string>;
  logFile: string;
}

export function plistOf({ label, command, env, logFile }: Job): string {
  return `${build({
    Label: label,
    ProgramArguments: command,
    EnvironmentVariables: env,
    RunAtLoad: true,
    KeepAlive: true,
    // Without it launchd throttles the job's CPU and I/O.
    ProcessType: 'Interactive',
    ThrottleInterval: 1,
    // Time for the relay to close its browsers and write its audit log. The default is up to the system.
    ExitTimeOut: 20,
    Umask: 0o077,
    // The default of 256 is too few for many agents and their downloads.
    SoftResourceLimits: { NumberOfFiles: 4096 },
    StandardErrorPath: logFile,
  })}\n`;
}
