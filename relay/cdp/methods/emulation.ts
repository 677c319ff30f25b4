import { setting, tidy } from '../forward.ts';
import { doNothing, each, type Routes } from '../route.ts';

/** Each changes one tab only. A `clear` takes the place of its `set` in the record. */
export const emulationMethods = {
  ...each('Emulation', ['setDeviceMetricsOverride', 'clearDeviceMetricsOverride'], setting('metrics')),
  ...each('Emulation', ['setGeolocationOverride', 'clearGeolocationOverride'], setting('geolocation')),
  ...each('Emulation', ['setIdleOverride', 'clearIdleOverride'], setting('idle')),
  ...each('Emulation', ['setPageScaleFactor', 'resetPageScaleFactor'], setting('scale')),
  ...each(
    'DeviceOrientation',
    ['setDeviceOrientationOverride', 'clearDeviceOrientationOverride'],
    setting('orientation'),
  ),
  ...each(
    'Emulation',
    [
      'setAutoDarkModeOverride',
      'setDefaultBackgroundColorOverride',
      'setSafeAreaInsetsOverride',
      'setScrollbarsHidden',
      'setEmitTouchEventsForMouse',
      'setEmulatedMedia',
      'setEmulatedVisionDeficiency',
      'setEmulatedOSTextScale',
      'setTouchEmulationEnabled',
      'setLocaleOverride',
      'setTimezoneOverride',
      'setDisabledImageTypes',
      'setDataSaverOverride',
      'setHardwareConcurrencyOverride',
      'setUserAgentOverride',
      'setAutomationOverride',
      'setNavigatorOverrides',
      'setCPUThrottlingRate',
      'setDocumentCookieDisabled',
    ],
    setting(),
  ),
  'Emulation.canEmulate': tidy,
  // It is always on: a background tab drops input without it.
  'Emulation.setFocusEmulationEnabled': doNothing,
} satisfies Routes;
