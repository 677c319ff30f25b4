#!/usr/bin/env python3
"""A stand-in for launchctl that really runs its jobs. It keeps their state in the folder that it is copied to.

Like the real one, bootout returns while the job is still going away. Until it is gone print succeeds and bootstrap
fails with 5, and for a moment after that bootstrap fails with 37.
"""
import os, plistlib, signal, subprocess, sys, time
from pathlib import Path

STATE = Path(__file__).parent
TEARDOWN_SECONDS = 0.4
AFTERMATH_SECONDS = 0.4


def fail(status, text):
    print(f'{sys.argv[1].capitalize()} failed: {status}: {text}', file=sys.stderr)
    sys.exit(status)


def supervise(job, loaded, leaving):
    while not leaving.exists() and loaded.exists():
        started = time.time()
        process = subprocess.Popen(
            job['ProgramArguments'], cwd='/', umask=job['Umask'], start_new_session=True,
            env={'PATH': '/usr/bin:/bin:/usr/sbin:/sbin', 'HOME': os.environ['HOME'], **job['EnvironmentVariables']},
            stderr=open(job['StandardErrorPath'], 'a'))
        while process.poll() is None and not leaving.exists() and loaded.exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        process.wait(job['ExitTimeOut'])
        if not job['KeepAlive']:
            break
        if not leaving.exists():
            time.sleep(max(0, started + job['ThrottleInterval'] - time.time()))
    time.sleep(TEARDOWN_SECONDS)
    loaded.unlink(missing_ok=True)
    time.sleep(AFTERMATH_SECONDS)
    leaving.unlink(missing_ok=True)


verb, target = sys.argv[1:3]
if target.split('/')[:2] != ['gui', str(os.getuid())]:
    fail(112, 'Could not find specified domain')
job = plistlib.loads(Path(sys.argv[3]).read_bytes()) if verb == 'bootstrap' else {'Label': target.split('/')[2]}
loaded, leaving = (STATE / f"{job['Label']}.{state}" for state in ('loaded', 'leaving'))

if verb == 'bootstrap':
    if loaded.exists() or os.stat(sys.argv[3]).st_mode & 0o022 or (STATE / 'disabled').exists():
        fail(5, 'Input/output error')
    if leaving.exists():
        fail(37, 'Operation already in progress')
    try:
        loaded.touch(exist_ok=False)
    except FileExistsError:
        fail(5, 'Input/output error')
    if os.fork() == 0:
        os.setsid()
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        supervise(job, loaded, leaving)
elif not loaded.exists():
    fail(*((3, 'No such process') if verb == 'bootout' else (113, 'Could not find specified service')))
elif verb == 'bootout':
    leaving.touch()
elif verb == 'kickstart' and leaving.exists():
    fail(37, 'Operation already in progress')
elif verb not in ('print', 'kickstart'):
    fail(64, 'Unrecognized subcommand')
