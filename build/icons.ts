import { join } from 'node:path';
import sharp from 'sharp';
import { appIcon, extensionIcon, TRAY_ART, trayIcon } from './icon-art.ts';
import { ROOT } from './sources.ts';

/** `npm run icons` draws the PNGs. They are committed, so that an ordinary build only copies them. */
function draw(art: string, pixels: number, path: string): Promise<unknown> {
  const sized = art.replace('<svg ', `<svg width="${pixels}" height="${pixels}" `);
  return sharp(Buffer.from(sized)).png({ compressionLevel: 9 }).toFile(join(ROOT, path));
}

await Promise.all([
  draw(appIcon, 1024, 'build/app-icon.png'),
  draw(appIcon, 192, 'electron/icons/app.png'),
  ...[16, 32, 48, 128].map((pixels) => draw(extensionIcon, pixels, `extension/icons/${pixels}.png`)),
  ...Object.entries(TRAY_ART).flatMap(([state, { shape, color }]) => [
    draw(trayIcon(shape, '#000'), 16, `electron/icons/${state}Template.png`),
    draw(trayIcon(shape, '#000'), 32, `electron/icons/${state}Template@2x.png`),
    draw(trayIcon(shape, color), 48, `electron/icons/${state}.png`),
  ]),
]);
