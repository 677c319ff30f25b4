import { auditCommands } from './audit.ts';
import { connectCommands } from './connect.ts';
import { healthCommands } from './health.ts';
import { installCommands } from './install.ts';
import { loginCommands } from './logins.ts';
import { pauseCommands } from './pause.ts';
import { profileCommands } from './profiles.ts';
import { requestCommands } from './requests.ts';
import { serviceCommands } from './service.ts';
import { settingCommands } from './settings.ts';
import { siteCommands } from './sites.ts';
import { statusCommands } from './status.ts';
import { toolCommands } from './tools.ts';

export const commandsByHeading = {
  Tools: toolCommands,
  Connect: connectCommands,
  Look: { ...statusCommands, ...auditCommands, ...healthCommands },
  Decide: { ...pauseCommands, ...requestCommands, ...siteCommands },
  Logins: loginCommands,
  'Profiles and browsers': profileCommands,
  'Install and run': { ...installCommands, ...serviceCommands, ...settingCommands },
};
