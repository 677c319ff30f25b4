import { join } from 'node:path';
import type { Configuration } from 'electron-builder';
import { APP_DIR } from './app.ts';
import { DIST, ROOT } from './sources.ts';

export const MAC_ARCHS = ['arm64', 'x64'] as const;

/** Where the optional native modules are installed for one kind of Mac. */
export const nativeModulesDir = (arch: string) => join(DIST, 'native', arch);

const MAC_PERMISSIONS = [
  'node-mac-permissions/{package.json,index.js,build/Release/*.node}',
  '{bindings,file-uri-to-path}/**',
];

export function packageConfig(
  env: NodeJS.ProcessEnv,
  { electronVersion, output }: { electronVersion: string; output: string },
): Configuration {
  const hasIdentity = Boolean(env.CSC_NAME || env.CSC_LINK);
  // A given Electron is for one processor only.
  const archs = MAC_ARCHS.filter((arch) => !env.ELECTRON_OVERRIDE_DIST_PATH || arch === process.arch);
  return {
    appId: 'dev.chrome-relay.app',
    productName: 'Chrome Relay',
    directories: { app: APP_DIR, output },
    electronVersion,
    electronDist: env.ELECTRON_OVERRIDE_DIST_PATH || undefined,
    icon: join(ROOT, 'build/app-icon.png'),
    // Everything in the asar is bundled. False tells electron-builder to leave node_modules alone.
    beforeBuild: async () => false,
    // Outside the asar, because launchd, the command and Chrome all need real files.
    extraResources: [{ from: DIST, to: 'relay', filter: ['*.cjs', '*.cache', 'extension/**'] }],
    electronFuses: {
      // The relay and the command run on the app's own executable.
      runAsNode: true,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      onlyLoadAppFromAsar: true,
    },
    publish: null,
    mac: {
      target: [
        { target: 'dmg', arch: archs },
        { target: 'zip', arch: archs },
      ],
      category: 'public.app-category.developer-tools',
      // Notifications need a signature of some kind. The hardened runtime refuses an ad-hoc app its own frameworks.
      ...(hasIdentity ? { hardenedRuntime: true } : { identity: '-', hardenedRuntime: false }),
      extendInfo: { LSUIElement: true, NSUserNotificationAlertStyle: 'alert' },
      extraResources: [
        {
          // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills it in.
          from: join(nativeModulesDir('${arch}'), 'node_modules'),
          to: 'node_modules',
          filter: ['@napi-rs/keyring*/**', ...MAC_PERMISSIONS],
        },
      ],
    },
    linux: {
      target: 'dir',
      executableName: 'chrome-relay',
      category: 'Development',
      extraResources: [
        { from: join(ROOT, 'node_modules/@napi-rs'), to: 'node_modules/@napi-rs', filter: ['keyring*/**'] },
      ],
    },
  };
}
