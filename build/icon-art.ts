/** The mark is a pointer in a card that lies in front of another: an agent at work behind the person's own tab. */

const svg = (size: number, body: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${size} ${size}" stroke-linecap="round" stroke-linejoin="round">${body}</svg>`;

const CARD = 'x="1" y="4" width="14" height="11" rx="3"';
const CARD_OUTLINE = '<rect x="1.6" y="4.6" width="12.8" height="9.8" rx="2.4" fill="none" stroke-width="1.2"/>';
const CARD_BEHIND = '<path d="M4.2 2.1h7.6" stroke-width="1.2"/>';
const POINTER = '<path d="M5.9 7.1l4.7 1.9-2 .8-.8 2z" stroke-width="1"/>';
const EXCLAMATION = '<path d="M8 6.7v3.1" stroke-width="1.8"/><circle cx="8" cy="12.4" r="1.05" stroke="none"/>';
const PAUSE = '<path d="M6.5 7.6v3.8M9.5 7.6v3.8" stroke-width="1.4"/>';
const SLASH = '<path d="M2 1.8l12.4 13.2" stroke-width="1.3"/>';

const solidCard = (cutOut: string) =>
  `<mask id="cut"><rect ${CARD} fill="#fff" stroke="none"/><g fill="#000" stroke="#000">${cutOut}</g></mask>
   <rect ${CARD} stroke="none" mask="url(#cut)"/>`;

/** macOS tints template images itself, so the shapes alone tell the states apart. Other trays get the colour too. */
export const TRAY_ART = {
  idle: { color: '#8a8f9c', shape: CARD_BEHIND + CARD_OUTLINE + POINTER },
  working: { color: '#5b72f2', shape: CARD_BEHIND + solidCard(POINTER) },
  'needs-you': { color: '#f08c00', shape: CARD_BEHIND + solidCard(EXCLAMATION) },
  paused: { color: '#8a8f9c', shape: CARD_BEHIND + CARD_OUTLINE + PAUSE },
  down: { color: '#e5484d', shape: `<g opacity=".45">${CARD_BEHIND + CARD_OUTLINE}</g>${SLASH}` },
};

export const trayIcon = (shape: string, color: string) => svg(16, `<g fill="${color}" stroke="${color}">${shape}</g>`);

const BLUE = `<linearGradient id="blue" x2="0" y2="1">
  <stop stop-color="#6c8bff"/><stop offset="1" stop-color="#3a3fd6"/></linearGradient>`;

/** On Apple's grid: an 824 px body with its shadow, on a 1024 px canvas. */
export const appIcon = svg(
  1024,
  `${BLUE}<filter id="shadow" x="-20%" y="-20%" width="140%" height="150%">
     <feDropShadow dy="12" stdDeviation="14" flood-color="#0b0d45" flood-opacity=".3"/></filter>
   <rect x="100" y="100" width="824" height="824" rx="186" fill="url(#blue)" filter="url(#shadow)"/>
   <rect x="342" y="246" width="340" height="200" rx="52" fill="#fff" opacity=".25"/>
   <rect x="288" y="300" width="448" height="200" rx="62" fill="#fff" opacity=".45"/>
   <rect x="232" y="360" width="560" height="412" rx="78" fill="#fff" filter="url(#shadow)"/>
   <path d="M424 472l204 82-87 35-35 87z" fill="#4450e0" stroke="#4450e0" stroke-width="36"/>`,
);

/** Fills its canvas and drops detail, to stay clear in Chrome's toolbar. */
export const extensionIcon = svg(
  16,
  `${BLUE}<rect width="16" height="16" rx="3.6" fill="url(#blue)"/>
   <rect x="4" y="3" width="8" height="4" rx="1.2" fill="#fff" opacity=".5"/>
   <rect x="2.5" y="5" width="11" height="8" rx="1.8" fill="#fff"/>
   <path d="M6.3 7.1l4 1.6-1.7.7-.7 1.7z" fill="#4450e0" stroke="#4450e0" stroke-width=".8"/>`,
);
